import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { createInference, type Prompt } from '../src/engine/inference/index.ts';
import { resourcePath } from '../src/engine/platform/index.ts';
import { openWorkspace } from '../src/engine/workspace/index.ts';

const LENGTHS = [1000, 3500];
const LABELS = ['Low', 'Medium', 'High', 'Critical'];

const CASES = readFileSync(resourcePath('samples.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as { code?: string; description?: string })
  .map(({ code = '', description = '' }) => `${code}\n${description}\n\n`)
  .join('');

export interface PromptSpeed {
  promptTokens: number;
  threads: number;
  backend: string;
  /** Tokens a second, each the best of the rounds: other work on the machine can only slow one down. */
  ours: number;
  llamaBench: number;
  ratio: number;
  /** Ours up to the first token's probabilities, which is all that a model that answers with a label costs. */
  ratioToFirstToken: number;
  /** The fastest of the settings that `llama-bench` was tried with. */
  llamaBenchSettings: string;
}

/** It starts with the round's number, so only the template's first tokens are shared with the one before. */
function promptOf(round: number, maxTokens: number): Prompt {
  return {
    system: `${round}. Rate the severity of the vulnerability.`,
    parts: [
      { name: 'cases', text: CASES.slice(0, maxTokens * 5) },
      { text: `Answer with one of ${LABELS.join(', ')}.` },
    ],
    maxTokens,
  };
}

/**
 * Prompt speed through `Inference.choose`, by the wall clock, beside `llama-bench` by turns. Ours includes
 * tokenising, trimming, the messages between processes, the labels' probabilities and the reply.
 */
export async function benchPrompt(modelPath: string, llamaBenchPath: string, rounds = 5): Promise<PromptSpeed[]> {
  const workspace = await openWorkspace(mkdtempSync(join(tmpdir(), 'precedent-bench-')));
  const inference = createInference({ workspace });
  const model = { name: basename(modelPath), path: modelPath };
  let asked = 0;

  async function runOurs(maxTokens: number): Promise<{ tokens: number; speed: number }> {
    const startedAt = performance.now();
    const { exchange } = await inference.choose(model, promptOf(asked++, maxTokens), LABELS);
    const tokens = exchange.promptTokens - exchange.reusedTokens;
    return { tokens, speed: (1000 * tokens) / (performance.now() - startedAt) };
  }

  try {
    const { threads, backend } = await inference.status();
    const runTheirs = async (tokens: number, settings: string): Promise<{ settings: string; speed: number }> => {
      const options = `-t ${threads} -p ${tokens} -n 0 -r 1 -o json ${settings}`.split(' ');
      const { stdout } = await promisify(execFile)(llamaBenchPath, ['-m', modelPath, ...options]);
      const results = JSON.parse(stdout) as { avg_ts: number; flash_attn: boolean | number; n_ubatch: number }[];
      const best = results.reduce((a, b) => (b.avg_ts > a.avg_ts ? b : a));
      return { settings: `-fa ${Number(best.flash_attn)} -ub ${best.n_ubatch}`, speed: best.avg_ts };
    };
    const { settings } = await runTheirs(LENGTHS[0]!, '-fa 0,1 -ub 128,256,512,2048');
    await runOurs(LENGTHS[0]!);

    const figures: PromptSpeed[] = [];
    for (const length of LENGTHS) {
      const speeds = { ours: [] as number[], toFirstToken: [] as number[], theirs: [] as number[] };
      let promptTokens = length;
      for (let round = 0; round < rounds; round++) {
        const { tokens, speed } = await runOurs(length);
        speeds.ours.push(speed);
        speeds.toFirstToken.push((await inference.status()).promptTokensPerSecond ?? 0);
        speeds.theirs.push((await runTheirs((promptTokens = tokens), settings)).speed);
      }
      const [ours, llamaBench] = [Math.max(...speeds.ours), Math.max(...speeds.theirs)];
      const ratios = { ratio: ours / llamaBench, ratioToFirstToken: Math.max(...speeds.toFirstToken) / llamaBench };
      figures.push({ promptTokens, threads, backend, ours, llamaBench, ...ratios, llamaBenchSettings: settings });
    }
    return figures;
  } finally {
    await inference.close();
    workspace.close();
    rmSync(workspace.folder, { recursive: true });
  }
}
