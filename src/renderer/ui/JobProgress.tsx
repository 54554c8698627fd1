import './JobProgress.css';
import { X } from 'lucide-react';
import type { Job } from '../../api/index.ts';
import { cancelJob } from '../connection/jobs.ts';
import { Button } from './Button.tsx';
import { formatBytes, formatCount, formatDuration, joinParts } from './format.ts';
import { Meter } from './Meter.tsx';

export function JobProgress({ job }: { job: Job }) {
  const { title, step, done, total, remainingMs } = job;
  const format = job.unit === 'bytes' ? formatBytes : formatCount;
  return (
    <div className="job row">
      <span className="truncate">{title}</span>
      <Meter role="progressbar" label={title} value={total ? done / total : undefined} />
      <span className="job-detail number truncate">
        {joinParts(
          total ? `${format(done)} of ${format(total)}` : step,
          remainingMs !== undefined && `${formatDuration(Math.max(1000, remainingMs))} left`,
        )}
      </span>
      <Button kind="icon" aria-label={`Cancel: ${title}`} title="Cancel" onClick={() => cancelJob(job)}>
        <X />
      </Button>
    </div>
  );
}
