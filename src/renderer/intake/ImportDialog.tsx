import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { ImportSummary } from '../../api/index.ts';
import { kindOf } from '../../domain/errors.ts';
import { engine } from '../connection/engine.ts';
import { useRunningJobs } from '../connection/jobs.ts';
import { useCall } from '../connection/queries.ts';
import { upload } from '../connection/upload.ts';
import { showDataset } from '../triage/queue/queueStore.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog, openDialog } from '../ui/dialogs.ts';
import { Field, Select } from '../ui/fields.tsx';
import { formatBytes, formatCount, plural } from '../ui/format.ts';
import { JobProgress } from '../ui/JobProgress.tsx';
import { attempt, tell, warn } from '../ui/messages.ts';
import { Meter } from '../ui/Meter.tsx';
import { Failure } from '../ui/notices.tsx';
import { ImportSummaryDialog } from './ImportSummaryDialog.tsx';

const IS_HISTORY: Record<string, boolean | undefined> = { auto: undefined, yes: true, no: false };

async function showImported(dataset: string, summary: ImportSummary): Promise<void> {
  openDialog(<ImportSummaryDialog dataset={dataset} summary={summary} />);
  const datasets = await engine.call('datasets.list', {});
  const made = datasets.find(({ name }) => name.toLowerCase() === dataset.toLowerCase());
  if (made) await showDataset(made.name, { show: made.openCount > 0 ? 'open' : 'all' });
}

/** The dialog was closed meanwhile, so the user is at other work and must not be taken from it. */
function mentionImported(dataset: string, { imported, skipped }: ImportSummary): void {
  tell(`Imported ${plural(imported, 'case')} into ${dataset}`);
  const rows = skipped.slice(0, 10).map(({ row }) => formatCount(row));
  if (skipped[0])
    warn(`${dataset}: skipped ${plural(skipped.length, 'row')}, from ${rows.join('; ')}. ${skipped[0].reason}`);
}

export function ImportDialog({ files, suggestedName }: { files: File[]; suggestedName: string }) {
  const [name, setName] = useState(suggestedName.slice(0, 100));
  const [history, setHistory] = useState('auto');
  const [sentBytes, setSentBytes] = useState(0);
  const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
  const dataset = name.trim();
  const exists = useCall('datasets.list', {}).data?.some((other) => other.name.toLowerCase() === dataset.toLowerCase());
  const job = useRunningJobs('import').at(-1);

  const open = useRef<AbortController>(undefined);
  useEffect(() => {
    const controller = (open.current = new AbortController());
    return () => controller.abort();
  }, []);

  const run = useMutation({
    async mutationFn() {
      const signal = open.current?.signal;
      setSentBytes(0);
      const inputs = [];
      for (const file of files)
        inputs.push(await upload(file, signal, (bytes) => setSentBytes((sent) => sent + bytes)));
      return engine.call('datasets.import', { inputs, dataset, isHistory: IS_HISTORY[history] });
    },
    onSuccess: (summary) =>
      open.current?.signal.aborted ? mentionImported(dataset, summary) : attempt(showImported(dataset, summary)),
    onError: (error) => open.current?.signal.aborted && attempt(Promise.reject(error)),
  });

  return (
    <Dialog
      title={`Import ${files.length === 1 ? files[0]?.name : plural(files.length, 'file')}`}
      onSubmit={run.mutate}
      actions={
        <>
          <span className="caption grow">{formatBytes(totalBytes)}</span>
          <Button onClick={closeDialog}>{run.isPending && job ? 'Go on in the background' : 'Cancel'}</Button>
          <Button type="submit" kind="primary" disabled={run.isPending || !dataset}>
            Import
          </Button>
        </>
      }
    >
      <Field label="Dataset">
        <input
          className="input"
          maxLength={100}
          readOnly={run.isPending}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      {exists && <p className="caption">This dataset exists. The cases join it, and update those with the same id.</p>}
      <Field label="Use as history">
        <Select disabled={run.isPending} value={history} onChange={setHistory}>
          <option value="auto">{exists ? 'Leave as it is' : 'If its cases come with ratings'}</option>
          <option value="yes">Yes: its ratings are precedents</option>
          <option value="no">No: only its verdicts are precedents</option>
        </Select>
      </Field>
      {run.isPending &&
        (job ? (
          <JobProgress job={job} />
        ) : (
          <Meter role="progressbar" label="Sending" value={sentBytes / (totalBytes || 1)} />
        ))}
      {run.error && kindOf(run.error) !== 'cancelled' && <Failure error={run.error} />}
    </Dialog>
  );
}
