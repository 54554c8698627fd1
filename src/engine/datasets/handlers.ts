import { basename } from 'node:path';
import type { ImportSummary } from '../../api/index.ts';
import { inputError } from '../../domain/errors.ts';
import type { JobContext, Jobs } from '../jobs/index.ts';
import { resourcePath, type Handlers } from '../platform/index.ts';
import type { Workspace } from '../workspace/index.ts';
import { findDataset, listDatasets, removeDataset, setHistory } from './datasets.ts';
import { importCases, type ImportTarget } from './importCases.ts';
import { readRows, withInputFiles, type InputFile } from './readInputs.ts';
import { parseRecord } from './record.ts';
import type { Uploads } from './uploads.ts';

const INBOX = 'Inbox';
const SAMPLES = 'Samples';

interface Dependencies {
  workspace: Workspace;
  jobs: Jobs;
  uploads: Uploads;
  /** Cases came or went, or what counts as history changed. */
  onChange: () => void;
  /** Deletes what was computed from a removed dataset. */
  forgetRemoved: () => Promise<void>;
}

type Calls = 'uploads.write' | 'cases.add' | `datasets.${'list' | 'import' | 'addSamples' | 'setHistory' | 'remove'}`;

export function datasetHandlers({ workspace, jobs, uploads, onChange, forgetRemoved }: Dependencies): Handlers<Calls> {
  async function changeDataset<T>(dataset: string, title: string, work: (job: JobContext) => Promise<T>): Promise<T> {
    const result = await jobs.run({ kind: 'import', title, resource: `dataset:${dataset.toLowerCase()}` }, work);
    onChange();
    return result;
  }

  const importFiles = (files: InputFile[], target: ImportTarget): Promise<ImportSummary> =>
    changeDataset(target.dataset, `Importing ${target.source}`, (job) => {
      const onBytes = (done: number, total?: number): void => job.progress('Reading', done, total, 'bytes');
      return importCases(workspace, target, readRows(files, { signal: job.signal, onBytes }), job);
    });

  return {
    'uploads.write': async ({ upload, name, base64 }) => ({
      upload: await uploads.write(upload, name, Buffer.from(base64, 'base64')),
    }),

    'datasets.list': () => listDatasets(workspace),

    'datasets.import': ({ inputs, dataset, isHistory }) =>
      withInputFiles(inputs, uploads, (files) => {
        const [first, ...rest] = files.map(({ name }) => basename(name));
        return importFiles(files, {
          dataset,
          isHistory,
          source: rest.length > 0 ? `${first} and ${rest.length} more` : `${first}`,
        });
      }),

    async 'datasets.addSamples'() {
      await withInputFiles([{ path: resourcePath('samples.jsonl') }], uploads, (files) =>
        importFiles(files, { dataset: SAMPLES, source: 'Precedent samples', isSample: true }),
      );
      return listDatasets(workspace).find(({ isSample }) => isSample)!;
    },

    'datasets.setHistory'({ dataset, isHistory }) {
      setHistory(workspace, dataset, isHistory);
      onChange();
    },

    'datasets.remove': ({ dataset, discardVerdicts = false }) =>
      changeDataset(dataset, `Removing ${dataset}`, async () => {
        await removeDataset(workspace, dataset, discardVerdicts);
        await forgetRemoved();
      }),

    async 'cases.add'({ dataset = INBOX, ...fields }) {
      const parsed = parseRecord(fields);
      if ('problem' in parsed) throw inputError(`This case cannot be added. ${parsed.problem}`);
      await changeDataset(dataset, 'Adding a case', (job) =>
        importCases(workspace, { dataset, source: 'Pasted' }, [{ row: 1, ...parsed }], job),
      );
      const { id, name } = findDataset(workspace.db, dataset);
      const key = workspace.db.value<number>(
        'SELECT key FROM cases WHERE dataset_id = ? AND id = ?',
        id,
        parsed.record.subject.id,
      )!;
      return { key, dataset: name };
    },
  };
}
