import type { Subject } from '../../domain/case.ts';
import { inputError } from '../../domain/errors.ts';
import { CURRENT_CASES, withoutNulls, type Workspace } from '../workspace/index.ts';

export interface StoredCase {
  key: number;
  revisionId: number;
  dataset: string;
  isSample: boolean;
  codeHash?: string;
  givenLabelId?: number;
  fixedCode?: string;
  subject: Subject;
}

type Nullable<Name extends string> = Record<Name, string | null>;

interface CaseRow extends Nullable<Exclude<keyof Subject, 'id' | 'key'> | 'codeHash' | 'fixedCode'> {
  id: string;
  revisionId: number;
  dataset: string;
  isSample: number;
  givenLabelId: number | null;
}

export function currentCase({ db, seq }: Workspace, key: number, asOf = seq()): StoredCase {
  const row = db.get<CaseRow>(
    `SELECT id, revision_id AS revisionId, dataset, is_sample AS isSample, code_hash AS codeHash,
       given_label_id AS givenLabelId, language, cve, cwe, project, file, published, description, code,
       fixed_code AS fixedCode
     FROM ${CURRENT_CASES} JOIN texts USING (revision_id) WHERE key = @key`,
    { key, asOf },
  );
  if (!row) throw inputError('This case is no longer in the workspace.');
  const { revisionId, dataset, isSample, codeHash, givenLabelId, fixedCode, cwe, ...facts } = withoutNulls(row);
  const subject = { ...facts, key, cwe: cwe === undefined ? undefined : (JSON.parse(cwe) as string[]) };
  return { key, revisionId, dataset, isSample: isSample === 1, codeHash, givenLabelId, fixedCode, subject };
}
