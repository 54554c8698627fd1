import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { scoreSeverity, stripped, testDataPath } from '../test/support/testData.ts';
import { testModels } from '../test/support/testModels.ts';
import { timeAnswers, timeVerdicts } from './engine.ts';
import { benchLlm } from './llm.ts';
import { median, quantile, report, timeProgram } from './measure.ts';
import { llamaBench, peerPython } from './peers.ts';
import { benchPrompt } from './prompt.ts';
import { benchRerank } from './rerank.ts';
import { benchWindow } from './window.ts';

const DEV = 'data/severity/dev.jsonl.gz';
const scratch = mkdtempSync(join(tmpdir(), 'precedent-bench-'));
const output = join(scratch, 'output.jsonl');

function devFile(count: number): string {
  const path = join(scratch, `dev-${count}.jsonl`);
  writeFileSync(path, stripped(DEV).split('\n').slice(0, count).join('\n'));
  return path;
}

const precedent = (workspace: string, ...args: string[]) =>
  timeProgram(process.execPath, ['out/node/cli.js', ...args, '--workspace', workspace], output);

const importInto = (workspace: string, name: string) =>
  precedent(workspace, 'import', testDataPath(`data/severity/${name}.jsonl.gz`), '--dataset', name);

const languageModel = async (): Promise<string> => process.env.BENCH_MODEL ?? (await testModels()).language;

let history: Promise<string> | undefined;
/** A workspace with the 9,251 past cases, imported once for all sections. */
const withHistory = (): Promise<string> =>
  (history ??= importInto(join(scratch, 'history'), 'history').then((figures) => {
    report('Import and index 9,251 cases with code', figures);
    return join(scratch, 'history');
  }));

async function timeRetrieval(title: string, workspace: string): Promise<void> {
  const times = (await timeAnswers(workspace, devFile(1000), { method: 'neighbours' })).map(({ ms }) => ms);
  report(title, { medianMs: median(times), p95Ms: quantile(times, 0.95) });
}

const sections: Record<string, () => Promise<unknown>> = {
  import: withHistory,

  rerank: benchRerank,

  retrieval: async () =>
    timeRetrieval('Whole retrieval (parse, embed, two searches, re-rank, vote)', await withHistory()),

  async assess() {
    const workspace = await withHistory();
    for (const method of ['neighbours', 'auto']) {
      report(`assess one case, ${method}`, await precedent(workspace, 'assess', devFile(1), '--method', method));
      const figures = await precedent(workspace, 'assess', devFile(1000), '--method', method);
      report(`assess 1,000 cases, ${method}`, { ...figures, ...scoreSeverity(DEV, output) });
    }
  },

  async recipe() {
    const { seconds } = await timeProgram(
      peerPython(),
      [testDataPath('peers/sklearn-stack.py'), devFile(1000)],
      output,
    );
    report('1,000 cases, the scikit-learn recipe', { seconds, ...scoreSeverity(DEV, output) });
  },

  llm: async () => benchLlm(await withHistory(), devFile(51), await languageModel()),

  async large() {
    const workspace = join(scratch, 'large');
    const verdicts = await timeVerdicts(workspace, async () =>
      report('Import and index 121,670 advisories', await importInto(workspace, 'advisories')),
    );
    report('Verdicts from another process meanwhile', {
      count: verdicts.length,
      medianMs: median(verdicts),
      worstMs: Math.max(...verdicts),
    });
    await timeRetrieval('Whole retrieval among 121,670 advisories', workspace);
  },

  async prompt() {
    for (const figures of await benchPrompt(await languageModel(), llamaBench()))
      report('Prompt tokens a second', figures);
  },

  // Last, because its queue and its verdicts stay in the workspace.
  async window() {
    const workspace = await withHistory();
    await precedent(workspace, 'import', devFile(1000), '--dataset', 'queue');
    report('Window', await benchWindow(workspace));
  },
};

const asked = process.argv.slice(2);
try {
  console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
  for (const name of asked.length > 0 ? asked : Object.keys(sections)) {
    const section = sections[name];
    if (!section) throw new Error(`There is no section ${name}. There are: ${Object.keys(sections).join(', ')}.`);
    await section();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
