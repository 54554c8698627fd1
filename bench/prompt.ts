import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { createInference, type Prompt } from '../src/engine/inference/index.ts';
import { openWorkspace } from '../src/engine/workspace/index.ts';

const LENGTHS = [1000, 3500];
const LABELS = ['Low', 'Medium', 'High', 'Critical'];

export interface PromptSpeed {
  promptTokens: number;
  threads: number;
  backend: string;
  /** Tokens a second, each the best of the rounds: other work on the machine can only slow one down. */
  ours: number;
  llamaBench: number;
  ratio: number;
  /** The fastest of the settings that `llama-bench` was tried with. */
  llamaBenchSettings: string;
}

/** It starts with the round's number, so only the template's first tokens are shared with the one before. */
function promptOf(round: number, maxTokens: number): Prompt {
  const code = 'int copy(char *to, const char *from, size_t size) { memcpy(to, from, size); return 0; }\n';
  return {
    system: `${round}. Rate the severity of the vulnerability.`,
    parts: [{ name: 'code', text: code.repeat(maxTokens / 20) }, { text: `Answer with one of ${LABELS.join(', ')}.` }],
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
      const speeds = { ours: [] as number[], theirs: [] as number[] };
      let promptTokens = length;
      for (let round = 0; round < rounds; round++) {
        const { tokens, speed } = await runOurs(length);
        speeds.ours.push(speed);
        speeds.theirs.push((await runTheirs((promptTokens = tokens), settings)).speed);
      }
      const [ours, llamaBench] = [Math.max(...speeds.ours), Math.max(...speeds.theirs)];
      const ratio = ours / llamaBench;
      figures.push({ promptTokens, threads, backend, ours, llamaBench, ratio, llamaBenchSettings: settings });
    }
    return figures;
  } finally {
    await inference.close();
    workspace.close();
    rmSync(workspace.folder, { recursive: true });
  }
}
