import { useEffect, useEffectEvent } from 'react';
import type { AssessOptions, Dataset } from '../../../api/index.ts';
import { useCommand } from '../../commands/registry.ts';
import { engine } from '../../connection/engine.ts';
import { useRunningJobs } from '../../connection/jobs.ts';
import { joinParts, plural } from '../../ui/format.ts';
import { attempt, tell } from '../../ui/messages.ts';
import type { Rater } from '../view.ts';
import { reloadQueue, useQueue } from './queueStore.ts';
import { datasetsIn } from './useQueueOrder.ts';

async function rateQueue(dataset: string | undefined, options: AssessOptions): Promise<void> {
  const { answered, failed } = await engine.call('assess.queue', { dataset, options });
  tell(joinParts(`Rated ${plural(answered, 'open case')}`, failed > 0 && `${failed} failed`));
  if (answered > 1) useQueue.setState({ isOutdated: true });
}

async function rateIfUnranked(dataset: string | undefined, options: AssessOptions): Promise<void> {
  const keys = await engine.call('queue.keys', { dataset, show: 'open', order: 'rank' });
  // Cases without a rating are ranked last. One alone is not worth a run: it is rated when it is looked at.
  const rows = await engine.call('queue.rows', { keys: keys.slice(-2) });
  const unranked = rows.filter(({ suggestion }) => !suggestion || 'error' in suggestion);
  if (unranked.length === 2) await rateQueue(dataset, options);
}

/** Once for each set of cases, so that a run that the user cancelled stays cancelled. */
const tried = new Set<string>();

/** Rates the open cases, by itself where that is quick. The new order waits for the user to ask for it. */
export function useRanking(datasets: Dataset[], dataset: string | undefined, rater: Rater | undefined): void {
  const isBusy = useRunningJobs().some(({ kind }) => kind !== 'download');
  useCommand('rerank', () => reloadQueue());
  useCommand('rateQueue', rater && (() => attempt(rateQueue(dataset, rater.options))));

  // With every dataset in it, since a new history can give a rating to a case that had none.
  const cases = JSON.stringify([dataset, datasets.map(({ name, caseCount }) => [name, caseCount])]);
  const mayStart = rater?.isQuick && !isBusy && datasetsIn(datasets, dataset).some(({ openCount }) => openCount > 1);
  const start = useEffectEvent(() => rater && attempt(rateIfUnranked(dataset, rater.options)));
  useEffect(() => {
    if (!mayStart || tried.has(cases)) return;
    tried.add(cases);
    start();
  }, [mayStart, cases]);
}
