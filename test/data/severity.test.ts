import { expect, test } from 'vitest';
import { scoreSeverity, stripped, testDataPath } from '../support/testData.ts';
import { runCli, scratchFile, scratchFolder } from '../support/workbench.ts';

const DEV = 'data/severity/dev.jsonl.gz';

test('with the real history, unseen CVEs are rated well', async () => {
  const workspace = scratchFolder();
  const imported = await runCli(workspace, [
    'import',
    testDataPath('data/severity/history.jsonl.gz'),
    '--dataset',
    'history',
    '--json',
  ]);
  expect(imported.lines).toEqual([{ imported: 9251, updated: 0, unchanged: 0, skipped: [] }]);

  async function figuresOf(method) {
    const { status, stdout } = await runCli(
      workspace,
      ['assess', '-', '--history', 'history', '--method', method],
      stripped(DEV),
    );
    expect(status).toBe(0);
    return scoreSeverity(DEV, scratchFile(stdout));
  }
  const neighbours = await figuresOf('neighbours');
  expect(neighbours.missing).toBe(0);
  expect(neighbours.mcc).toBeGreaterThan(42);

  // A little under what is measured, so that only a real loss fails.
  const auto = await figuresOf('auto');
  expect(auto.missing).toBe(0);
  expect(auto.mcc).toBeGreaterThan(60);
  expect(auto.exactVector).toBeGreaterThan(60);
  expect(auto.mse).toBeLessThan(1);
  expect(auto.ece).toBeLessThan(4);
});
