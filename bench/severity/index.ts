import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { rateCase, shippedModel } from '../../src/engine/severity/index.ts';
import { parseJsonLines, scoreSeverity, stripped, testDataPath } from '../../test/support/testData.ts';
import { elapsedMs, report, timeProgram } from '../measure.ts';
import { fileOf, oneRowEachCve, writeRows, type Row } from './data.ts';
import { benchHabits } from './habits.ts';
import { benchRelevance } from './relevance.ts';

const scratch = mkdtempSync(join(tmpdir(), 'precedent-bench-'));
const [empty, input, output] = ['empty', 'input.jsonl', 'output.jsonl'].map((name) => join(scratch, name)) as [
  string,
  string,
  string,
];

const precedent = (workspace: string, ...args: string[]) =>
  timeProgram(process.execPath, ['out/node/cli.js', ...args, '--workspace', workspace], output);

let history: Promise<string> | undefined;
const withHistory = (): Promise<string> =>
  (history ??= precedent(
    join(scratch, 'history'),
    'import',
    testDataPath(fileOf('history')),
    '--dataset',
    'history',
  ).then((figures) => {
    report('Import, index and learn from the history', figures);
    return join(scratch, 'history');
  }));

async function score(title: string, workspace: string, gold: string, ...stripOptions: string[]): Promise<void> {
  writeFileSync(input, stripped(gold, ...stripOptions));
  const { seconds } = await precedent(workspace, 'assess', input);
  report(title, { ...scoreSeverity(gold, output), seconds });
}

const sections: Record<string, () => Promise<void>> = {
  async speed() {
    const cases = parseJsonLines<Row>(stripped(fileOf('dev')));
    const firstMs = await elapsedMs(() => rateCase(shippedModel(), cases[0]!));
    const msEach =
      (await elapsedMs(() => cases.forEach((subject) => rateCase(shippedModel(), subject)))) / cases.length;
    report('The shipped model alone', { firstMs, msEach });
    const workspace = await withHistory();
    report(
      'The first assess after the import',
      await precedent(workspace, 'assess', writeRows(scratch, 'one', cases.slice(0, 1))),
    );
  },

  // The model answers its training cases out of fold, so rating them is a cross-validation.
  async folds() {
    const gold = relative(testDataPath('.'), writeRows(scratch, 'gold', oneRowEachCve('history')));
    await score('History CVEs out of fold', empty, gold);
    await score('History CVEs out of fold, code only', empty, gold, '--only', 'code');
  },

  async dev() {
    await score('dev, with the history', await withHistory(), fileOf('dev'));
    await score('dev, empty workspace', empty, fileOf('dev'));
    await score('dev, code only, with the history', await withHistory(), fileOf('dev'), '--only', 'code');
    await score('dev, code only, empty workspace', empty, fileOf('dev'), '--only', 'code');
    await score('dev-2025, empty workspace', empty, fileOf('dev-2025'));
  },

  async habits() {
    await benchHabits('empty workspace', empty, scratch);
    await benchHabits('beside the history', await withHistory(), scratch);
  },

  relevance: async () => benchRelevance(await withHistory()),
};

const asked = process.argv.slice(2);
try {
  for (const name of asked.length > 0 ? asked : Object.keys(sections)) {
    const section = sections[name];
    if (!section) throw new Error(`There is no section ${name}. There are: ${Object.keys(sections).join(', ')}.`);
    await section();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
