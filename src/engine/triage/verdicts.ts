import type { CaseDetail } from '../../api/index.ts';
import { parseCvss } from '../../domain/cvss.ts';
import { inputError } from '../../domain/errors.ts';
import { isConflict, liveVerdicts, type LiveVerdict, type Verdict, type VerdictEvent } from '../../domain/label.ts';
import { severityName, severityOfScore, type Severity } from '../../domain/severity.ts';
import { appendLabel, withoutNulls, type Database, type Workspace } from '../workspace/index.ts';
import { currentCase } from './currentCase.ts';
import { readDraft, saveDraft } from './drafts.ts';

interface StoredVerdict extends VerdictEvent {
  id: number;
  time: string;
  note: string;
  codeHash?: string;
}

interface LabelRow extends Omit<StoredVerdict, 'value' | 'supersedes' | 'codeHash'> {
  codeHash: string | null;
  supersedes: string;
  kind: VerdictEvent['value']['kind'];
  severity: Severity;
  cvssScore: number | null;
  cvssVector: string | null;
}

function standingOn(db: Database, key: number): LiveVerdict<StoredVerdict>[] {
  const rows = db.all<LabelRow>(
    `SELECT id, uuid, author, time, note, code_hash AS codeHash, supersedes, kind, severity,
       cvss_score AS cvssScore, cvss_vector AS cvssVector
     FROM labels WHERE case_key = ? AND origin = 'person' AND finding_id IS NULL AND kind != 'presence' ORDER BY id`,
    key,
  );
  return liveVerdicts(
    rows.map(withoutNulls).map(({ kind, severity, cvssScore, cvssVector, supersedes, ...event }) => ({
      ...event,
      supersedes: JSON.parse(supersedes) as string[],
      value: kind === 'rating' ? { kind, severity, cvssScore, cvssVector } : { kind },
    })),
  );
}

export const verdictsOn = (db: Database, key: number): CaseDetail['verdicts'] =>
  standingOn(db, key).map(({ uuid, author, time, note, value }) => ({ uuid, author, time, note, verdict: value }));

/** Derives the case's standing verdict from its labels, as of a new tick of the clock. */
function refreshStanding({ db, tick }: Workspace, key: number, codeHash: string | undefined): void {
  const seq = tick();
  db.run('UPDATE standing_verdicts SET until_seq = ? WHERE case_key = ? AND until_seq IS NULL', seq, key);
  const live = standingOn(db, key);
  const fresh = live.filter((verdict) => verdict.codeHash === codeHash);
  const shown = fresh.at(-1) ?? live.at(-1);
  if (!shown) return;
  const hasConflict = isConflict(fresh.map(({ value }) => value));
  db.run(
    'INSERT INTO standing_verdicts (case_key, from_seq, label_id, is_conflict) VALUES (?, ?, ?, ?)',
    key,
    seq,
    shown.id,
    Number(hasConflict),
  );
}

/** A person's band, score and vector must agree, as they will be cited together. */
function checked(verdict: Verdict): Verdict {
  if (verdict.kind !== 'rating') return verdict;
  const cvss = verdict.cvssVector === undefined ? undefined : parseCvss(verdict.cvssVector);
  if (verdict.cvssVector !== undefined && !cvss) throw inputError(`${verdict.cvssVector} is not a whole CVSS vector.`);
  const cvssScore = cvss?.cvssScore ?? verdict.cvssScore;
  if (cvssScore === undefined) return verdict;
  const severity = cvss?.severity ?? severityOfScore(cvssScore);
  if (severity !== verdict.severity) {
    throw inputError(`A score of ${cvssScore} is ${severityName(severity)}, not ${severityName(verdict.severity)}.`);
  }
  return { kind: 'rating', severity, cvssScore, cvssVector: cvss?.cvssVector };
}

/** A verdict supersedes only its author's own: another person's stays, and is a conflict if it differs. */
export function giveVerdict(workspace: Workspace, key: number, verdict: Verdict, note: string): string {
  const { db, author } = workspace;
  const value = checked(verdict);
  return db.write(() => {
    const { codeHash } = currentCase(workspace, key);
    const supersedes = standingOn(db, key)
      .filter((other) => other.author === author)
      .map(({ uuid }) => uuid);
    const uuid = appendLabel(db, { caseKey: key, author, origin: 'person', codeHash, value, note, supersedes });
    saveDraft(workspace, key, '');
    refreshStanding(workspace, key, codeHash);
    return uuid;
  });
}

function findOwnStanding(
  { db, author }: Workspace,
  uuid: string | undefined,
): { key: number; verdict: StoredVerdict } | undefined {
  const candidates = db.all<{ key: number; uuid: string }>(
    `SELECT case_key AS key, uuid FROM labels
     WHERE origin = 'person' AND author = @author AND kind != 'undo' AND (@uuid IS NULL OR uuid = @uuid) ORDER BY id DESC`,
    { author, uuid },
  );
  for (const candidate of candidates) {
    const verdict = standingOn(db, candidate.key).find((standing) => standing.uuid === candidate.uuid);
    if (verdict) return { key: candidate.key, verdict };
  }
  return undefined;
}

export function undoVerdict(workspace: Workspace, uuid: string | undefined): { key: number; dataset: string } | null {
  const { db, author } = workspace;
  return db.write(() => {
    const found = findOwnStanding(workspace, uuid);
    if (!found) return null;
    const { key, verdict } = found;
    const { codeHash, dataset } = currentCase(workspace, key);
    appendLabel(db, {
      caseKey: key,
      author,
      origin: 'person',
      codeHash,
      value: { kind: 'undo' },
      supersedes: [verdict.uuid],
    });
    saveDraft(workspace, key, [...new Set([verdict.note, readDraft(workspace, key)])].filter(Boolean).join('\n'));
    refreshStanding(workspace, key, codeHash);
    return { key, dataset };
  });
}
