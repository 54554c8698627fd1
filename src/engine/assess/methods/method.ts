import type { Assessment, MethodInfo } from '../../../api/index.ts';
import type { Subject } from '../../../domain/case.ts';
import type { Compute } from '../../compute/index.ts';
import type { Inference } from '../../inference/index.ts';
import type { Jobs } from '../../jobs/index.ts';
import type { ResolvedModel } from '../../models/index.ts';
import type { Retriever, Search } from '../../retrieval/index.ts';
import type { Workspace } from '../../workspace/index.ts';

/** What stays the same for every case of a run. */
export interface RunContext {
  workspace: Workspace;
  jobs: Jobs;
  compute: Compute;
  inference: Inference;
  /** Pinned to one moment of the history. */
  retriever: Retriever;
  /** The language model, if the method uses one and one is chosen. */
  model?: ResolvedModel;
  /** Someone is looking at the case: what takes long is begun in the background, and not waited for. */
  isImpatient: boolean;
}

export type MethodAnswer = Omit<Assessment, 'method' | 'stated'>;

export type Rate = (subject: Subject, search: Search, signal: AbortSignal) => Promise<MethodAnswer>;

/** A way to rate a case. Listed in index.ts, it appears in the window and on the command line. */
export interface Method extends MethodInfo {
  /** Called once for a run; what it returns is called for each case. */
  prepare: (context: RunContext, signal: AbortSignal) => Rate | Promise<Rate>;
}

/** An answer less sure than this is flagged for a person. */
export const REVIEW_BELOW_CONFIDENCE = 0.6;
