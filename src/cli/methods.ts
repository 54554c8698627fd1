import type { Command } from 'commander';
import { withEngine } from './command.ts';
import { printTable } from './terminal.ts';

export function addMethods(program: Command): void {
  program
    .command('methods')
    .description('list the ways to rate a case, the default first')
    .action((_options, command: Command) =>
      withEngine(command, async (engine) => {
        printTable((await engine.call('methods.list', {})).map(({ name, summary }) => [name, summary]));
      }),
    );
}
