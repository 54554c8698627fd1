import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { availableCores, builtPath } from '../platform/index.ts';
import type { ReportProgress, Task } from './task.ts';

export interface TaskMessage {
  name: string;
  input: unknown;
  progressPort?: MessagePort;
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: ReportProgress;
  /** For work of a few milliseconds, which is over before a thread would have started. */
  inline?: boolean;
}

/** Each thread holds its own grammars, so more of them cost memory for little gain. */
const MAX_THREADS = 8;
const IDLE_MS = 10_000;

/** The engine's worker threads, started on first use. */
export class Compute {
  readonly threads = Math.min(availableCores(), MAX_THREADS);
  #pool?: Promise<Piscina>;

  async run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    { signal, onProgress, inline }: RunOptions = {},
  ): Promise<Output> {
    signal?.throwIfAborted();
    if (inline) return task.run(input, onProgress ?? (() => {}));
    const pool = await (this.#pool ??= this.#start());
    const channel = onProgress && new MessageChannel();
    channel?.port1.on('message', (report: Parameters<ReportProgress>) => onProgress?.(...report));
    const message: TaskMessage = { name: task.name, input, progressPort: channel?.port2 };
    try {
      return (await pool.run(message, { signal, transferList: channel ? [channel.port2] : [] })) as Output;
    } finally {
      channel?.port1.close();
    }
  }

  async #start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const pool = new Piscina({
      filename: builtPath('node/worker.js'),
      minThreads: 0,
      maxThreads: this.threads,
      idleTimeout: IDLE_MS,
    });
    // A task's own failure rejects it. This is for the late result of a cancelled one, which would end the process.
    return pool.on('error', () => {});
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }
}
