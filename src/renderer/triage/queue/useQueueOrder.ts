import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Dataset } from '../../../api/index.ts';
import { engine } from '../../connection/engine.ts';
import { select, useCursor } from '../cursor.ts';
import { useView } from '../view.ts';
import { writesSettled } from '../writes.ts';
import { useQueue } from './queueStore.ts';

export const datasetsIn = (datasets: Dataset[], shown: string | undefined): Dataset[] =>
  datasets.filter(({ name, isSample }) => (shown === undefined ? !isSample : name === shown));

/** Takes the queue's order whenever its query changes, and at no other time. Returns why that failed, if it did. */
export function useQueueOrder(datasets: Dataset[], dataset: string | undefined): unknown {
  const show = useView((view) => view.show);
  const search = useQueue((queue) => queue.search);
  const generation = useQueue((queue) => queue.generation);
  const [error, setError] = useState<unknown>();

  useLayoutEffect(() => {
    const query = JSON.stringify([dataset, show, search, generation]);
    // Back from another screen, the order is as it was left.
    if (query === useQueue.getState().loadedQuery) return undefined;
    let isCurrent = true;
    useQueue.setState(({ pinnedKey }) => ({ isMoving: pinnedKey === undefined }));
    writesSettled()
      .then(() => engine.call('queue.keys', { dataset, show, search, order: 'rank' }))
      .then((keys) => {
        if (!isCurrent) return;
        const { pinnedKey } = useQueue.getState();
        setError(undefined);
        useQueue.setState({ keys, loadedQuery: query, pinnedKey: undefined, marks: {}, isOutdated: false });
        select(pinnedKey === undefined ? keys[0] : useCursor.getState().key);
      })
      .catch((failure: unknown) => isCurrent && setError(failure))
      .finally(() => isCurrent && useQueue.setState({ isMoving: false }));
    return () => {
      isCurrent = false;
      useQueue.setState({ isMoving: false });
    };
  }, [dataset, show, search, generation]);

  // The command line may add cases to the same workspace.
  const caseCount = datasetsIn(datasets, dataset).reduce((sum, other) => sum + other.caseCount, 0);
  const lastCount = useRef(caseCount);
  useEffect(() => {
    if (caseCount !== lastCount.current) useQueue.setState({ isOutdated: true });
    lastCount.current = caseCount;
  }, [caseCount]);

  return error;
}
