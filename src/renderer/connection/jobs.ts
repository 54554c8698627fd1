import type { Job } from '../../api/index.ts';
import { attempt, warn } from '../ui/messages.ts';
import { engine } from './engine.ts';
import { callQuery, queryClient, reread, useCall } from './queries.ts';

/** Ratings depend on these, and the engine may start them unasked, with no call to report their end. */
const BEHIND_RATINGS = new Set<Job['kind']>(['index', 'train', 'assess']);

engine.onEvent((event) => {
  if (event.type !== 'job') return;
  const { job } = event;
  queryClient.setQueryData(callQuery('jobs.list', {}).queryKey, (jobs = []) => {
    if (job.state !== 'running') return jobs.filter(({ id }) => id !== job.id);
    return jobs.some(({ id }) => id === job.id) ? jobs.map((old) => (old.id === job.id ? job : old)) : [...jobs, job];
  });
  if (!BEHIND_RATINGS.has(job.kind)) return;
  if (job.state === 'failed') warn(`${job.title} failed. ${job.error ?? ''}`);
  // A new index is announced as a change of the history.
  if (job.state === 'done' && job.kind !== 'index') reread('assess.case');
});

export function useRunningJobs(kind?: Job['kind']): Job[] {
  const { data: jobs = [] } = useCall('jobs.list', {});
  return jobs.filter((job) => job.state === 'running' && (kind === undefined || job.kind === kind));
}

export const cancelJob = ({ id }: Job): void => attempt(engine.call('jobs.cancel', { id }));
