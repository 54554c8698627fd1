import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))]!;

export const median = (values: readonly number[]): number => quantile(values, 0.5);

export async function elapsedMs(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Makes each Node process, the engine's included, report its own peak as it exits. */
const REPORT_PEAK = `import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error('peak kB', process.resourceUsage().maxRSS));`;

/** Runs a program to its end, with its standard output in a file. The memory is the sum of its processes' peaks. */
export async function timeProgram(
  program: string,
  args: string[],
  outputPath: string,
): Promise<{ seconds: number; peakMb: number }> {
  const output = openSync(outputPath, 'w');
  const env = { ...process.env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}` };
  const startedAt = performance.now();
  const child = spawn(program, args, { env, stdio: ['ignore', output, 'pipe'] });
  const [stderr, [status]] = await Promise.all([text(child.stderr!), once(child, 'close')]);
  const seconds = (performance.now() - startedAt) / 1000;
  closeSync(output);
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}: ${stderr}`);
  return {
    seconds,
    peakMb: [...stderr.matchAll(/peak kB (\d+)/g)].reduce((sum, [, kB]) => sum + Number(kB) / 1024, 0),
  };
}

/** Prints one line of figures, to three significant digits. */
export function report(title: string, figures: object): void {
  const shown = Object.entries(figures).map(
    ([name, value]: [string, unknown]) =>
      `${name} ${typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(3)) : String(value)}`,
  );
  console.log(`${title}: ${shown.join(', ')}`);
}
