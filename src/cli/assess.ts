import { InvalidArgumentError, Option, type Command } from 'commander';
import type { AssessOptions } from '../api/index.ts';
import { formatCount } from '../domain/format.ts';
import { isAtLeast, parseSeverity, type Severity } from '../domain/severity.ts';
import { jsonLines, table } from './answerFormats.ts';
import { EXIT, toInputs, withEngine } from './command.ts';
import { print, tell } from './terminal.ts';

interface Options extends Omit<AssessOptions, 'model'> {
  model?: string | false;
  format?: 'table' | 'jsonl';
  failOn?: Severity;
  showPrompt?: boolean;
}

function parseBand(text: string): Severity {
  const band = parseSeverity(text);
  if (!band || band === 'none') throw new InvalidArgumentError('Give low, medium, high or critical.');
  return band;
}

export function addAssess(program: Command): void {
  program
    .command('assess')
    .description('rate each case by its precedents')
    .argument('<input...>', 'JSON Lines (gzipped too), a source file, a folder of them, or - for standard input')
    .option(
      '--history <name>',
      'draw precedents from this dataset alone; repeat it for several',
      (name, names: string[] | undefined) => [...(names ?? []), name],
    )
    .option('--method <name>', 'one of those that "precedent methods" lists (default: the first)')
    .option('--model <name>', "a language model's name, or the path of a GGUF file (default: the chosen one)")
    .option('--no-model', 'use no language model, though one is chosen')
    .option('--same-language', "only precedents in the case's language")
    .option('--other-cve', "no precedent of the case's own CVE")
    .addOption(
      new Option('--format <format>', 'default: table on a terminal, otherwise jsonl').choices(['table', 'jsonl']),
    )
    .addOption(
      new Option('--show-prompt', 'add the exact prompt and reply to each JSON line').implies({ format: 'jsonl' }),
    )
    .option('--fail-on <band>', 'exit with 1 if any case is rated this band or higher', parseBand)
    .action(
      (
        paths: string[],
        { format = process.stdout.isTTY ? 'table' : 'jsonl', failOn, showPrompt = false, model, ...rest }: Options,
        command: Command,
      ) =>
        withEngine(command, async (engine) => {
          const { header, line } = format === 'table' ? table : jsonLines(showPrompt);
          const options = { ...rest, model: model === false ? null : model };
          const method = (await engine.call('methods.list', {})).find(({ name }) => name === options.method);
          if (options.model && method?.usesModel === 'never')
            tell(`${method.name} uses no model, so --model is ignored.`);
          const counts = { all: 0, failed: 0, reached: 0 };
          engine.onEvent((event) => {
            if (event.type !== 'answer') return;
            const { answer } = event;
            if (counts.all++ === 0 && header) print(header);
            print(line(answer));
            if ('error' in answer) counts.failed++;
            else if (failOn && isAtLeast(answer.assessment.severity, failOn)) counts.reached++;
          });
          await engine.call('assess.inputs', { inputs: toInputs(paths), options, ticket: 'assess' });
          if (counts.failed > 0) tell(`${formatCount(counts.failed)} of ${formatCount(counts.all)} cases failed.`);
          if (counts.reached > 0) process.exitCode = EXIT.thresholdReached;
          else if (counts.failed > 0) process.exitCode = EXIT.someRowsFailed;
        }),
    );
}
