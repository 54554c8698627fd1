import type { Job } from '../../api/index.ts';
import { attempt, warn } from '../ui/messages.ts';
import { engine } from './engine.ts';
import { callQuery, queryClient, useCall } from './queries.ts';

engine.onEvent((event) => {
  if (event.type !== 'job') return;
  const { job } = event;
  queryClient.setQueryData(callQuery('jobs.list', {}).queryKey, (jobs = []) => {
    if (job.state !== 'running') return jobs.filter(({ id }) => id !== job.id);
    return jobs.some(({ id }) => id === job.id) ? jobs.map((old) => (old.id === job.id ? job : old)) : [...jobs, job];
  });
  // Every other job was asked for by a call, which reports its failure.
  if (job.state === 'failed' && job.kind === 'index') warn(`${job.title} failed. ${job.error ?? ''}`);
});

export function useRunningJobs(kind?: Job['kind']): Job[] {
  const { data: jobs = [] } = useCall('jobs.list', {});
  return jobs.filter((job) => job.state === 'running' && (kind === undefined || job.kind === kind));
}

export const cancelJob = ({ id }: Job): void => attempt(engine.call('jobs.cancel', { id }));
