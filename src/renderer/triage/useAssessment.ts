import { queryOptions, skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Assessment, AssessOptions } from '../../api/index.ts';
import { engine, withTicket } from '../connection/engine.ts';
import { callQuery } from '../connection/queries.ts';
import { undecidedAfter } from './queue/queueStore.ts';
import { writesSettled } from './writes.ts';

/** A query that nothing watches any more is aborted, which cancels its call. */
const assessmentQuery = (key: number | undefined, options: AssessOptions | undefined) =>
  queryOptions({
    queryKey: ['assess.case', key, options],
    queryFn:
      key === undefined || !options
        ? skipToken
        : async ({ signal }) => {
            // The verdict just given is a precedent for this case.
            await writesSettled();
            return withTicket(signal, (ticket) => engine.call('assess.case', { key, options, ticket }));
          },
  });

/** Rates the case on screen, and then the next one, so that a key press shows it at once. */
export function useAssessment(key: number | undefined, options: AssessOptions | undefined): UseQueryResult<Assessment> {
  const assessment = useQuery(assessmentQuery(key, options));
  const nextKey = key === undefined ? undefined : undecidedAfter(key);
  // After the query above, which must take over the next case's call before this one lets go of it.
  useQuery({
    ...assessmentQuery(nextKey, options),
    enabled: nextKey !== undefined && options !== undefined && assessment.isSuccess && !assessment.isFetching,
  });
  useQuery({ ...callQuery('cases.get', { key: nextKey ?? 0 }), enabled: nextKey !== undefined });
  return assessment;
}
