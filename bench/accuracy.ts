import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { scoreSeverity, stripped, testDataPath } from '../test/support/testData.ts';
import { fileOf, oneRowEachCve, writeRows } from './data.ts';
import { report } from './measure.ts';
import { emptyWorkspace, output, precedent, scratch, withHistory } from './scratch.ts';

const CODE_ONLY = ['--only', 'code'];

async function score(title: string, workspace: string, gold: string, stripOptions: string[] = []): Promise<void> {
  const input = join(scratch, 'input.jsonl');
  writeFileSync(input, stripped(gold, ...stripOptions));
  const { seconds } = await precedent(workspace, 'assess', input);
  report(title, { ...scoreSeverity(gold, output), seconds });
}

/** The model answers its training cases out of fold, so rating them is a cross-validation. */
export async function benchFolds(): Promise<void> {
  const gold = relative(testDataPath('.'), writeRows(scratch, 'gold', oneRowEachCve('history')));
  await score('History CVEs out of fold', emptyWorkspace, gold);
  await score('History CVEs out of fold, code only', emptyWorkspace, gold, CODE_ONLY);
}

export async function benchDev(): Promise<void> {
  await score('dev, with the history', await withHistory(), fileOf('dev'));
  await score('dev, empty workspace', emptyWorkspace, fileOf('dev'));
  await score('dev, code only, with the history', await withHistory(), fileOf('dev'), CODE_ONLY);
  await score('dev, code only, empty workspace', emptyWorkspace, fileOf('dev'), CODE_ONLY);
  await score('dev-2025, empty workspace', emptyWorkspace, fileOf('dev-2025'));
}
