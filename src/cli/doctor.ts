import type { Command } from 'commander';
import { EXIT, withEngine } from './command.ts';
import { print, printTable } from './terminal.ts';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the installation and the workspace')
    .option('--retry-backends', 'try again the GPU backends that failed before')
    .option('--json', 'print JSON')
    .action(({ retryBackends, json }: { retryBackends?: boolean; json?: boolean }, command: Command) =>
      withEngine(command, async (engine) => {
        if (retryBackends) await engine.call('inference.reset', {});
        const checks = await engine.call('workspace.check', {});
        if (json) print(JSON.stringify(checks));
        else printTable(checks.map(({ name, ok, detail }) => [ok ? 'ok' : 'FAILED', name, detail]));
        if (!checks.every(({ ok }) => ok)) process.exitCode = EXIT.someRowsFailed;
      }),
    );
}
