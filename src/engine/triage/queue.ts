import type { CallInput, QueueRow, Standing } from '../../api/index.ts';
import { BAND_MIDPOINT, BANDS, type Band, type Severity } from '../../domain/severity.ts';
import { findDataset } from '../datasets/index.ts';
import { CURRENT_CASES, OPEN_STATES, withoutNulls, type Workspace } from '../workspace/index.ts';

type QueueQuery = CallInput<'queue.keys'>;

const SHOWN: Record<QueueQuery['show'], string> = {
  open: `state IN ${OPEN_STATES}`,
  decided: `state IN ('decided', 'false-positive')`,
  all: 'TRUE',
};

/** A failed answer does not hide an earlier one that worked. */
const LATEST_ANSWER = `LEFT JOIN answers a ON a.id = (
  SELECT id FROM answers WHERE revision_id = c.revision_id ORDER BY error IS NULL DESC, is_aside, id DESC LIMIT 1)`;

const MIDPOINT = `CASE c.severity ${BANDS.map((band) => `WHEN '${band}' THEN ${BAND_MIDPOINT[band]}`).join(' ')} ELSE 0 END`;

const ORDER: Record<QueueQuery['order'], string> = {
  rank: `iif(state IN ('published', 'decided'), coalesce(c.cvss_score, ${MIDPOINT}), a.expected_score) DESC NULLS LAST, key`,
  added: 'key',
};

const LACKS_A_WORD = `EXISTS (SELECT 1 FROM json_each(@patterns) WHERE concat_ws(' ', c.id, cve, cwe, project, file, title,
  (SELECT description FROM texts WHERE revision_id = c.revision_id)) NOT LIKE value ESCAPE '\\')`;

/** The method whose answer the queue shows for a case. */
export const suggestingMethod = ({ db }: Workspace, revisionId: number): string | undefined =>
  db.value(
    `SELECT method FROM (SELECT ? AS revision_id) c ${LATEST_ANSWER} JOIN runs ON runs.id = a.run_id WHERE a.error IS NULL`,
    revisionId,
  );

export function queueKeys({ db, seq }: Workspace, { dataset, show, search = '', order }: QueueQuery): number[] {
  const patterns = search
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  const conditions = [dataset ? 'dataset_id = @datasetId' : 'NOT is_sample', SHOWN[show]];
  if (patterns.length > 0) conditions.push(`NOT ${LACKS_A_WORD}`);
  return db.values<number>(
    `SELECT c.key FROM ${CURRENT_CASES} c ${order === 'rank' ? LATEST_ANSWER : ''}
     WHERE ${conditions.join(' AND ')} ORDER BY ${ORDER[order]}`,
    { asOf: seq(), datasetId: dataset && findDataset(db, dataset).id, patterns: JSON.stringify(patterns) },
  );
}

interface StoredRow extends Pick<QueueRow, 'key' | 'id' | 'dataset' | 'title'> {
  cve: string | null;
  language: string | null;
  project: string | null;
  state: Standing['state'];
  severity: Severity | null;
  cvssScore: number | null;
  suggested: Band | null;
  expectedScore: number;
  needsReview: number;
  error: string | null;
}

/** In the order of the keys, less any case that is gone. */
export function queueRows({ db, seq }: Workspace, keys: readonly number[]): QueueRow[] {
  const asOf = seq();
  return keys.flatMap((key) => {
    const stored = db.get<StoredRow>(
      `SELECT key, c.id, dataset, title, cve, language, project, state, c.severity, cvss_score AS cvssScore,
         a.severity AS suggested, a.expected_score AS expectedScore, a.needs_review AS needsReview, a.error
       FROM ${CURRENT_CASES} c ${LATEST_ANSWER} WHERE key = @key`,
      { key, asOf },
    );
    if (!stored) return [];
    const { state, severity, cvssScore, suggested, expectedScore, needsReview, error, ...row } = withoutNulls(stored);
    const standing = state === 'published' || state === 'decided' ? { state, severity, cvssScore } : { state };
    const failure = error === undefined ? undefined : { error };
    const suggestion = suggested ? { severity: suggested, expectedScore, needsReview: needsReview === 1 } : failure;
    return { ...row, standing, suggestion };
  });
}
