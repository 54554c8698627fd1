import { randomUUID } from 'node:crypto';
import { cvssVersionOf } from '../../domain/cvss.ts';
import type { Origin, Verdict } from '../../domain/label.ts';
import type { Database } from './database.ts';

export type LabelValue =
  | Verdict
  | { kind: 'undo' }
  | { kind: 'presence'; type?: string; isPresent: boolean; lines?: number[] };

export interface NewLabel {
  caseKey: number;
  revisionId?: number;
  author: string;
  origin: Origin;
  codeHash?: string;
  value: LabelValue;
  note?: string;
  supersedes?: string[];
}

/** The one way in which a label is written. Returns its UUID. */
export function appendLabel(
  db: Database,
  { caseKey, revisionId, author, origin, codeHash, value, note, supersedes }: NewLabel,
): string {
  const uuid = randomUUID();
  const rating = value.kind === 'rating' ? value : undefined;
  const presence = value.kind === 'presence' ? value : undefined;
  db.run(
    `INSERT INTO labels (uuid, case_key, revision_id, author, origin, time, code_hash, kind, note, supersedes,
       severity, cvss_score, cvss_vector, cvss_version, type, is_present, lines)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    [uuid, caseKey, revisionId, author, origin, new Date().toISOString(), codeHash, value.kind],
    [note ?? '', JSON.stringify(supersedes ?? [])],
    [rating?.severity, rating?.cvssScore, rating?.cvssVector, rating?.cvssVector && cvssVersionOf(rating.cvssVector)],
    [presence?.type, presence && Number(presence.isPresent), presence?.lines && JSON.stringify(presence.lines)],
  );
  return uuid;
}
