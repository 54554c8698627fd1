import type { ImportSummary } from '../../api/index.ts';
import { cvssVersionOf, isOurScale } from '../../domain/cvss.ts';
import { inputError, PrecedentError } from '../../domain/errors.ts';
import type { JobContext } from '../jobs/index.ts';
import type { Workspace } from '../workspace/index.ts';
import { discardAbandonedImports, letOthersWrite } from './discard.ts';
import type { InputRow } from './readInputs.ts';
import { hashRecord, writeCase, type HashedRecord, type PendingImport } from './writeCase.ts';

export interface ImportTarget {
  dataset: string;
  source: string;
  isHistory?: boolean;
  isSample?: boolean;
}

type Rows = AsyncIterable<InputRow> | Iterable<InputRow>;

/** Small enough that the write lock is held for some ten milliseconds. */
const BATCH = { rows: 250, characters: 1_000_000 };

function begin({ db }: Workspace, { dataset, source, isSample = false }: ImportTarget, jobId: string): PendingImport {
  return db.write(() => {
    const found = db.get<{ id: number; isSample: number }>(
      'SELECT id, is_sample AS isSample FROM datasets WHERE name = ?',
      dataset,
    );
    if (found && Boolean(found.isSample) !== isSample) {
      throw inputError(`The samples and your own cases are kept apart, so they cannot share the dataset ${dataset}.`);
    }
    const datasetId =
      found?.id ?? db.run('INSERT INTO datasets (name, is_sample) VALUES (?, ?)', dataset, Number(isSample)).id;
    const { id } = db.run(
      'INSERT INTO imports (dataset_id, source, job_id) VALUES (?, ?, ?)',
      datasetId,
      source,
      jobId,
    );
    return { id, datasetId, source, origin: isSample ? 'model' : 'import' };
  });
}

async function writeRows({ db }: Workspace, pending: PendingImport, rows: Rows): Promise<ImportSummary> {
  const summary: ImportSummary = { imported: 0, updated: 0, unchanged: 0, skipped: [], notices: [] };
  const seen = new Map<string, { row: number; file?: string; recordHash: string }>();
  let batch: HashedRecord[] = [];
  let characters = 0;
  let otherScaleCount = 0;
  const flush = (): void => {
    db.write(() => batch.forEach((record) => summary[writeCase(db, pending, record)]++));
    [batch, characters] = [[], 0];
  };

  for await (const { row, file, ...parsed } of rows) {
    if ('problem' in parsed) {
      summary.skipped.push({ row, reason: parsed.problem, file });
      continue;
    }
    const record = hashRecord(parsed.record);
    const { subject, rating, recordHash } = record;
    const first = seen.get(subject.id);
    if (first?.recordHash === recordHash) summary.unchanged++;
    else if (first) {
      const place = `row ${first.row}${first.file ? ` of ${first.file}` : ''}`;
      summary.skipped.push({ row, reason: `The id ${subject.id} belongs to another case, on ${place}.`, file });
    } else {
      seen.set(subject.id, { row, file, recordHash });
      if (rating?.cvssVector && !isOurScale(cvssVersionOf(rating.cvssVector))) otherScaleCount++;
      batch.push(record);
      characters += record.characters;
    }
    if (batch.length >= BATCH.rows || characters >= BATCH.characters) {
      flush();
      await letOthersWrite();
    }
  }
  flush();

  if (seen.size === 0) {
    const [first] = summary.skipped;
    throw inputError(`${pending.source} holds no case.${first ? ` Row ${first.row}: ${first.reason}` : ''}`);
  }
  if (otherScaleCount > 0) {
    summary.notices.push(
      `Ratings in CVSS v2 or v4 (${otherScaleCount}) are kept but are not precedents: those versions score differently from v3.`,
    );
  }
  return summary;
}

function publish({ db, tick }: Workspace, pending: PendingImport, { isHistory, isSample }: ImportTarget): void {
  db.write(() => {
    // Without the lease, another engine may already have discarded some rows.
    const sql = 'UPDATE imports SET published_seq = ? WHERE id = ? AND job_id IN (SELECT id FROM jobs)';
    if (db.run(sql, tick(), pending.id).changes === 0) {
      throw new PrecedentError('failed', 'The import stalled for so long that it was discarded. Import again.');
    }
    // The first ratings of a dataset make it history. After that, only the user changes it.
    const firstRatedImport = db.value<number>(
      `SELECT i.id FROM imports i WHERE i.dataset_id = ? AND i.published_seq IS NOT NULL AND EXISTS (
         SELECT 1 FROM revisions r JOIN labels l ON l.revision_id = r.id AND l.kind = 'rating' WHERE r.import_id = i.id)
       ORDER BY i.id LIMIT 1`,
      pending.datasetId,
    );
    const becomesHistory = isHistory ?? (firstRatedImport === pending.id && !isSample ? true : undefined);
    if (becomesHistory !== undefined) {
      db.run('UPDATE datasets SET is_history = ? WHERE id = ?', Number(becomesHistory), pending.datasetId);
    }
  });
}

/** Writes short batches that nobody sees, then publishes them in one step. The job must hold the dataset's lease. */
export async function importCases(
  workspace: Workspace,
  target: ImportTarget,
  rows: Rows,
  job: JobContext,
): Promise<ImportSummary> {
  await discardAbandonedImports(workspace.db);
  const pending = begin(workspace, target, job.id);
  try {
    const summary = await writeRows(workspace, pending, rows);
    job.signal.throwIfAborted();
    publish(workspace, pending, target);
    return summary;
  } catch (error) {
    workspace.db.run('UPDATE imports SET job_id = NULL WHERE id = ?', pending.id);
    await discardAbandonedImports(workspace.db);
    throw error;
  }
}
