import { CommandButton } from '../commands/CommandButton.tsx';
import { useCommand } from '../commands/registry.ts';
import { cancelJob, useRunningJobs } from '../connection/jobs.ts';
import { JobProgress } from '../ui/JobProgress.tsx';
import { useMessages } from '../ui/messages.ts';

export function StatusBar() {
  const jobs = useRunningJobs();
  const status = useMessages((messages) => messages.status);
  const latest = jobs.at(-1);
  useCommand('cancelJob', latest && (() => cancelJob(latest)));
  return (
    <footer className="status-bar">
      <output className="grow truncate">{status}</output>
      {jobs.map((job) => (
        <JobProgress key={job.id} job={job} />
      ))}
      <CommandButton command="palette" kind="quiet">
        Commands
      </CommandButton>
    </footer>
  );
}
