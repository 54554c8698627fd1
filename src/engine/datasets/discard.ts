import { setTimeout as sleep } from 'node:timers/promises';
import { dropLapsedLeases } from '../jobs/index.ts';
import type { Database } from '../workspace/index.ts';

const BATCH_ROWS = 200;

/** SQLite's lock is not fair: without a pause, another process's verdict would keep missing its turn. */
export const letOthersWrite = (): Promise<void> => sleep(3);

function discardBatch(db: Database, importId: number): boolean {
  const caseKeys = db.values<number>(
    'DELETE FROM revisions WHERE id IN (SELECT id FROM revisions WHERE import_id = ? LIMIT ?) RETURNING case_key',
    importId,
    BATCH_ROWS,
  );
  for (const key of caseKeys) {
    db.run('DELETE FROM cases WHERE key = @key AND NOT EXISTS (SELECT 1 FROM revisions WHERE case_key = @key)', {
      key,
    });
  }
  if (caseKeys.length > 0) return true;
  db.run('DELETE FROM imports WHERE id = ?', importId);
  db.run('DELETE FROM datasets WHERE id NOT IN (SELECT dataset_id FROM imports)');
  return false;
}

/** Deletes what unpublished imports wrote, once no job is at work on them: they were cancelled, killed or removed. */
export async function discardAbandonedImports(db: Database): Promise<void> {
  dropLapsedLeases(db);
  const abandoned = db.values<number>(
    'SELECT id FROM imports WHERE published_seq IS NULL AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.id = job_id)',
  );
  for (const importId of abandoned) {
    while (db.write(() => discardBatch(db, importId))) await letOthersWrite();
  }
}
