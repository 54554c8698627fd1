import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { BANDS } from '../../domain/severity.ts';
import type { Compute } from '../compute/index.ts';
import type { JobContext, Jobs } from '../jobs/index.ts';
import { History, Retriever, Search } from '../retrieval/index.ts';
import type { Workspace } from '../workspace/index.ts';
import { layerExamples } from './examples.ts';
import { forgetFits, readFit, writeFits } from './fits.ts';
import { fitLayerTask, type Layer } from './layer.ts';
import { rankPrecedents } from './precedents.ts';
import { publishedRatings, type ImportedDataset, type PastRating } from './ratings.ts';
import { bandsOf, type Sketch } from './sketch.ts';
import type { Sketches } from './sketches.ts';
import { layerCaseOf, throughStages } from './stages.ts';

/** A large dataset is fitted once. A small one is fitted when it is used, on top of the other datasets in use. */
export type DatasetFit = { layer: Layer; size: number; trust: number } | { ratings: PastRating[] };

export interface FitServices {
  workspace: Workspace;
  jobs: Jobs;
  compute: Compute;
  retriever: Retriever;
  sketches: Sketches;
}

const LARGE_FROM = 500;
const MAX_RATINGS = 6000;
const TRIAL_COUNT = 100;
const TRUSTS = [0.125, 0.25, 0.5, 1, 2, 4, 8];

/** How much the dataset's precedents should weigh, by rating some of its own cases as if they were new. */
async function fitTrust(
  { workspace, retriever, sketches }: FitServices,
  dataset: ImportedDataset,
  { layer, ratings, sketched }: { layer: Layer; ratings: PastRating[]; sketched: Sketch[] },
  { signal, progress }: JobContext,
): Promise<number> {
  const history = new History(workspace, { datasetIds: [dataset.id], allVerdicts: false }, dataset.importSeq);
  const within = new Retriever(workspace, history, retriever.indexes);
  // A log-normal prior: few trials leave the trust at 1.
  const merits = TRUSTS.map((trust) => -(Math.log(trust) ** 2) / 2);
  for (let trial = 0; trial < TRIAL_COUNT; trial++) {
    progress('Weighing precedents', trial, TRIAL_COUNT);
    const at = Math.floor((trial * ratings.length) / TRIAL_COUNT);
    const [rating, sketch] = [ratings[at]!, sketched[at]!];
    const own = layerCaseOf(rating, sketch);
    const search = await Search.start(
      within,
      { id: '', language: rating.language, ...history.textsOf(rating) },
      {},
      signal,
    );
    const others = (await rankPrecedents({ search, history, sketches }, own.identity, sketch)).filter(
      ({ isSame }) => !isSame,
    );
    TRUSTS.forEach((trust, choice) => {
      const stage = [{ layer, size: ratings.length, trust, holds: () => true }];
      merits[choice]! += Math.log(
        throughStages([stage], own, bandsOf(sketch), others)[BANDS.indexOf(rating.severity)]!,
      );
    });
    await yieldToCalls(undefined, { signal });
  }
  return TRUSTS[merits.indexOf(Math.max(...merits))]!;
}

async function fitDataset(services: FitServices, dataset: ImportedDataset, job: JobContext): Promise<DatasetFit> {
  const { workspace, compute, sketches } = services;
  const { signal, progress } = job;
  const ratings = publishedRatings(workspace.db, dataset, MAX_RATINGS);
  const onProgress = (done: number, total: number): void => progress('Rating past cases', done, total);
  const sketched = await sketches.of(services.retriever.history, ratings, { signal, onProgress });
  if (ratings.length < LARGE_FROM) return { ratings };
  progress('Fitting', 0);
  const layer = await compute.run(fitLayerTask, layerExamples(ratings, sketched, []), { signal });
  return { layer, size: ratings.length, trust: await fitTrust(services, dataset, { layer, ratings, sketched }, job) };
}

const nameOf = ({ id, importSeq }: ImportedDataset): string => `dataset/${id}/${importSeq}`;

export const cachedDatasetFit = ({ cache }: Workspace, dataset: ImportedDataset): DatasetFit | undefined =>
  readFit(cache, nameOf(dataset));

/** Fits a dataset as a job, unless another has done so by the time that its turn comes. */
export function runDatasetFit(
  services: FitServices,
  dataset: ImportedDataset,
  signal?: AbortSignal,
): Promise<DatasetFit> {
  const { workspace, jobs } = services;
  const spec = {
    kind: 'train',
    title: `Learning from ${dataset.name}`,
    resource: `team:${dataset.id}`,
    signal,
  } as const;
  return jobs.run(spec, async (job) => {
    const cached = cachedDatasetFit(workspace, dataset);
    if (cached) return cached;
    const fit = await fitDataset(services, dataset, job);
    forgetFits(workspace.cache, `dataset/${dataset.id}/`);
    writeFits(workspace.cache, [[nameOf(dataset), fit]]);
    return fit;
  });
}
