import type { Answer, AssessOptions } from '../src/api/index.ts';
import { createEngine } from '../src/engine/engine.ts';
import { elapsedMs } from './measure.ts';

export interface TimedAnswer {
  answer: Answer;
  ms: number;
}

/** Rates a file in a warm engine, and times each case from the answer before it. The first case is the warm-up. */
export async function timeAnswers(workspace: string, path: string, options: AssessOptions): Promise<TimedAnswer[]> {
  const engine = await createEngine({ workspace, mode: 'command' });
  const timed: TimedAnswer[] = [];
  let previous = 0;
  engine.onEvent((event) => {
    if (event.type !== 'answer') return;
    const now = performance.now();
    timed.push({ answer: event.answer, ms: now - previous });
    previous = now;
  });
  try {
    await engine.call('assess.inputs', { inputs: [{ path }], options, ticket: 'bench' });
  } finally {
    await engine.close();
  }
  return timed.slice(1);
}

/** Each case's time by `neighbours` as the window asks for it: alone, from reading the case to storing its answer. */
export async function timeEachAlone(workspace: string, path: string): Promise<number[]> {
  const engine = await createEngine({ workspace, mode: 'command' });
  const dataset = 'timed';
  await engine.call('datasets.import', { inputs: [{ path }], dataset });
  const times: number[] = [];
  for (const key of await engine.call('queue.keys', { dataset, show: 'all', order: 'added' })) {
    times.push(await elapsedMs(() => engine.call('assess.case', { key, options: { method: 'neighbours' } })));
  }
  await engine.call('datasets.remove', { dataset });
  await engine.call('index.update', {});
  await engine.close();
  return times;
}

/** How long verdicts take in one engine while `busy` runs in another. */
export async function timeVerdicts(workspace: string, busy: () => Promise<unknown>): Promise<number[]> {
  const engine = await createEngine({ workspace, mode: 'command' });
  const { key } = await engine.call('cases.add', { description: 'A case to give verdicts on.' });
  const times: number[] = [];
  const state = { isBusy: true };
  const work = busy().finally(() => (state.isBusy = false));
  while (state.isBusy) {
    const startedAt = performance.now();
    await engine.call('verdicts.give', { key, verdict: { kind: 'false-positive' }, note: '' });
    times.push(performance.now() - startedAt);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  await engine.close();
  await work;
  return times;
}
