import { hostname } from 'node:os';
import { z } from 'zod';
import type { Backend, InferenceStatus } from '../../api/index.ts';
import { inferenceStatusSchema } from '../../api/models.ts';
import { fromOutcome } from '../../api/wire.ts';
import { messageOf, PrecedentError } from '../../domain/errors.ts';
import { setting, type Setting, type Workspace } from '../workspace/index.ts';
import { ProcessStopped, type Child } from './child.ts';
import { chosenThreads } from './tuning.ts';

type Rejection = InferenceStatus['rejected'][number];

interface Running {
  child: Child;
  backend: Backend;
}

/** By host name, because a workspace can move to a machine with another GPU. */
const rejectionsSchema = z.record(z.string(), inferenceStatusSchema.shape.rejected);

const isFault = (error: unknown): boolean => error instanceof ProcessStopped && error.isFault;

/** Keeps one inference process running, on the fastest backend that works. */
export class Ladder {
  readonly #spawn: () => Child;
  readonly #stored: Setting<Record<string, Rejection[]>>;
  #child: Child | undefined;
  #running: Promise<Running> | undefined;
  #isClosed = false;

  constructor(workspace: Workspace, spawn: () => Child) {
    this.#spawn = spawn;
    this.#stored = setting(workspace.db, 'rejectedBackends', rejectionsSchema, {});
  }

  get rejected(): Rejection[] {
    return this.#stored.get()[hostname()] ?? [];
  }

  /** The process, if one is running or starting. */
  get child(): Child | undefined {
    return this.#child?.hasStopped() ? undefined : this.#child;
  }

  #remember(rejections: Rejection[]): void {
    const others = this.rejected.filter((old) => !rejections.some(({ backend }) => backend === old.backend));
    this.#stored.set({ ...this.#stored.get(), [hostname()]: [...others, ...rejections] });
  }

  async #start(suspects: readonly Rejection[]): Promise<Running> {
    const threads = chosenThreads();
    const failed: Rejection[] = [];
    for (;;) {
      if (this.#isClosed) throw new PrecedentError('cancelled', 'Precedent is closing.');
      const child = (this.#child = this.#spawn());
      let backend: Backend = 'cpu';
      try {
        const skipped = [...this.rejected, ...suspects, ...failed].map((rejection) => rejection.backend);
        backend = fromOutcome(await child.remote.backends()).find((found) => !skipped.includes(found)) ?? 'cpu';
        fromOutcome(await child.remote.start(backend, threads));
        if (failed.length > 0) this.#remember(failed);
        return { child, backend };
      } catch (error) {
        await child.stop();
        if (backend === 'cpu' || (error instanceof ProcessStopped && !error.isFault)) throw error;
        failed.push({ backend, reason: messageOf(error) });
      }
    }
  }

  /** Starts the process if need be. Chained, so that callers at once share one. */
  running(suspects: readonly Rejection[] = []): Promise<Running> {
    const start = (): Promise<Running> => this.#start(suspects);
    const reuse = (running: Running): Running | Promise<Running> => (running.child.hasStopped() ? start() : running);
    return (this.#running = this.#running?.then(reuse, start) ?? start());
  }

  /**
   * A crash may be the backend's, the model's or chance. So a backend is given up only when the same work
   * crashes it twice and then succeeds on a slower one.
   */
  async run<T>(work: (child: Child) => Promise<T>, mayRepeat: () => boolean): Promise<T> {
    const crashed = new Set<Backend>();
    const suspects: Rejection[] = [];
    for (;;) {
      const { child, backend } = await this.running(suspects);
      try {
        const result = await work(child);
        if (suspects.length > 0) this.#remember(suspects.filter((suspect) => suspect.backend !== backend));
        return result;
      } catch (error) {
        if (!isFault(error) || backend === 'cpu' || !mayRepeat()) {
          if (suspects.length > 0) await child.stop();
          throw error;
        }
        const isNew = !suspects.some((suspect) => suspect.backend === backend);
        if (crashed.has(backend) && isNew) suspects.push({ backend, reason: messageOf(error) });
        crashed.add(backend);
      }
    }
  }

  async reset(): Promise<void> {
    this.#stored.set({ ...this.#stored.get(), [hostname()]: [] });
    await this.#child?.stop();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#child?.stop();
  }
}
