import type { PastCase } from '../retrieval/index.ts';
import { cachedDatasetFit, runDatasetFit, type DatasetFit, type FitServices } from './datasetFit.ts';
import { layerExamples } from './examples.ts';
import { fitLayerTask } from './layer.ts';
import { importedDatasets, verdictRatings, type ImportedDataset, type PastRating } from './ratings.ts';
import type { Source, Stage } from './stages.ts';

const MAX_VERDICTS = 2000;
const MAX_INLINE = 500;

async function fitOf(
  services: FitServices,
  dataset: ImportedDataset,
  signal: AbortSignal,
  isImpatient: boolean,
): Promise<DatasetFit | undefined> {
  const cached = cachedDatasetFit(services.workspace, dataset);
  // A fit weighs precedents, so it needs them all indexed.
  if (cached || !services.retriever.isComplete) return cached;
  if (!isImpatient || dataset.caseCount < MAX_INLINE) return runDatasetFit(services, dataset, signal);
  services.jobs.beginOnce(`fit ${dataset.id} ${dataset.importSeq}`, () => runDatasetFit(services, dataset));
  return undefined;
}

/**
 * The history's sources, from the most general to the most particular: the large datasets together, then the small
 * ones from the largest down, then the verdicts. `isComplete` is false while a dataset is still to be fitted.
 */
export async function loadStages(
  services: FitServices,
  signal: AbortSignal,
  isImpatient: boolean,
): Promise<{ stages: Stage[]; isComplete: boolean }> {
  const { workspace, compute, sketches } = services;
  const { history } = services.retriever;
  const large: Stage = [{ size: 0, trust: 1, holds: ({ source }) => source === 'sample' }];
  const small: { ratings: PastRating[]; holds: Source['holds'] }[] = [];
  let isComplete = true;
  for (const dataset of importedDatasets(workspace.db, history)) {
    const holds = (past: PastCase): boolean => past.source === 'published' && past.dataset === dataset.name;
    const fit = await fitOf(services, dataset, signal, isImpatient);
    if (!fit) isComplete = false;
    if (fit && 'ratings' in fit) small.push({ ratings: fit.ratings, holds });
    else large.push({ size: 0, trust: 1, ...fit, holds });
  }
  small.sort((a, b) => b.ratings.length - a.ratings.length);
  small.push({
    ratings: verdictRatings(workspace.db, history, MAX_VERDICTS),
    holds: ({ source }) => source === 'verdict',
  });

  const stages = [large];
  for (const { ratings, holds } of small) {
    const examples = layerExamples(ratings, await sketches.of(history, ratings, { signal }), stages);
    const layer =
      examples.length > 0
        ? await compute.run(fitLayerTask, examples, { signal, inline: examples.length < MAX_INLINE })
        : undefined;
    stages.push([{ layer, size: ratings.length, trust: 1, holds }]);
  }
  return { stages, isComplete };
}
