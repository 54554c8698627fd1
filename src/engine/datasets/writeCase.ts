import { titleOf, type CaseRecord } from '../../domain/case.ts';
import type { Origin } from '../../domain/label.ts';
import { hashText } from '../platform/index.ts';
import { appendLabel, type Database, type LabelValue } from '../workspace/index.ts';

export interface PendingImport {
  id: number;
  datasetId: number;
  /** Where the cases came from, which is the author of their labels. */
  source: string;
  origin: Origin;
}

/** A record with its hashes, which are computed before the write lock is taken. */
export interface HashedRecord extends CaseRecord {
  recordHash: string;
  codeHash?: string;
  descriptionHash?: string;
  extraJson: string;
  /** About how much there is to write. */
  characters: number;
}

export function hashRecord(record: CaseRecord): HashedRecord {
  const { subject, fixedCode, extra, ...labels } = record;
  const { code, description, ...facts } = subject;
  const [codeHash, descriptionHash, fixHash] = [code, description, fixedCode].map((text) => text && hashText(text));
  const extraFields = Object.entries(extra).sort(([a], [b]) => (a < b ? -1 : 1));
  const recordHash = hashText(JSON.stringify([codeHash, descriptionHash, fixHash, facts, labels, extraFields]));
  const extraJson = JSON.stringify(extra);
  const characters = [code, description, fixedCode, extraJson, JSON.stringify([facts, labels])].reduce(
    (sum, text) => sum + (text?.length ?? 0),
    0,
  );
  return { ...record, recordHash, codeHash, descriptionHash, extraJson, characters };
}

function labelsOf({ rating, vulnerable, types = [], lines }: CaseRecord): LabelValue[] {
  const labels: LabelValue[] = types.map((type) => ({ kind: 'presence', type, isPresent: true }));
  if (vulnerable !== undefined || lines) labels.push({ kind: 'presence', isPresent: vulnerable ?? true, lines });
  if (rating) labels.push({ kind: 'rating', ...rating });
  return labels;
}

/** Writes a case under a pending import, unless the dataset already has it as it is. */
export function writeCase(
  db: Database,
  pending: PendingImport,
  record: HashedRecord,
): 'imported' | 'updated' | 'unchanged' {
  const { subject, recordHash, codeHash, descriptionHash } = record;
  const known = db.value<number>(
    'SELECT key FROM cases WHERE dataset_id = ? AND id = ?',
    pending.datasetId,
    subject.id,
  );
  const current = known
    ? db.get<{ id: number; recordHash: string }>(
        `SELECT r.id, r.record_hash AS recordHash FROM revisions r JOIN imports i ON i.id = r.import_id
         WHERE r.case_key = ? AND i.published_seq IS NOT NULL ORDER BY r.id DESC LIMIT 1`,
        known,
      )
    : undefined;
  if (current?.recordHash === recordHash) return 'unchanged';
  if (current) db.run('UPDATE revisions SET replaced_in = ? WHERE id = ?', pending.id, current.id);

  const caseKey = known ?? db.run('INSERT INTO cases (dataset_id, id) VALUES (?, ?)', pending.datasetId, subject.id).id;
  const { language, cve, cwe, project, file, published } = subject;
  const revisionId = db.run(
    `INSERT INTO revisions (case_key, import_id, record_hash, code_hash, description_hash, title,
       language, cve, cwe, project, file, published, is_vulnerable) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    [caseKey, pending.id, recordHash, codeHash, descriptionHash, titleOf(subject)],
    [
      language,
      cve,
      cwe && JSON.stringify(cwe),
      project,
      file,
      published,
      record.vulnerable === undefined ? null : Number(record.vulnerable),
    ],
  ).id;
  db.run('INSERT INTO texts (revision_id, description, extra, code, fixed_code) VALUES (?, ?, ?, ?, ?)', [
    revisionId,
    subject.description,
    record.extraJson,
    subject.code,
    record.fixedCode,
  ]);
  for (const value of labelsOf(record)) {
    appendLabel(db, { caseKey, revisionId, author: pending.source, origin: pending.origin, codeHash, value });
  }
  return current ? 'updated' : 'imported';
}
