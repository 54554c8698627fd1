import type { CaseDetail } from '../../api/index.ts';
import type { Origin } from '../../domain/label.ts';
import type { Severity } from '../../domain/severity.ts';
import type { Handlers } from '../platform/index.ts';
import { withoutNulls, type Workspace } from '../workspace/index.ts';
import { currentCase } from './currentCase.ts';
import { readDraft, saveDraft } from './drafts.ts';
import { queueKeys, queueRows } from './queue.ts';
import { giveVerdict, undoVerdict, verdictsOn } from './verdicts.ts';

function caseDetail(workspace: Workspace, key: number): CaseDetail {
  const { subject, fixedCode, isSample, givenLabelId } = currentCase(workspace, key);
  const rating = workspace.db.get<{
    severity: Severity;
    cvssScore: number | null;
    cvssVector: string | null;
    origin: Origin;
    source: string;
  }>(
    'SELECT severity, cvss_score AS cvssScore, cvss_vector AS cvssVector, origin, author AS source FROM labels WHERE id = ?',
    givenLabelId,
  );
  return {
    ...queueRows(workspace, [key])[0]!,
    ...subject,
    cwe: subject.cwe ?? [],
    fixedCode,
    isSample,
    rating: rating && withoutNulls(rating),
    verdicts: verdictsOn(workspace.db, key),
    draft: readDraft(workspace, key),
  };
}

type Calls = 'cases.get' | 'cases.saveDraft' | 'queue.keys' | 'queue.rows' | 'verdicts.give' | 'verdicts.undo';

export function triageHandlers({
  workspace,
  onChange,
}: {
  workspace: Workspace;
  onChange: () => void;
}): Handlers<Calls> {
  return {
    'cases.get': ({ key }) => caseDetail(workspace, key),
    'cases.saveDraft': ({ key, note }) => saveDraft(workspace, key, note),
    'queue.keys': (query) => queueKeys(workspace, query),
    'queue.rows': ({ keys }) => queueRows(workspace, keys),
    'verdicts.give'({ key, verdict, note }) {
      const uuid = giveVerdict(workspace, key, verdict, note);
      onChange();
      return { uuid };
    },
    'verdicts.undo'({ uuid }) {
      const undone = undoVerdict(workspace, uuid);
      if (undone) onChange();
      return undone;
    },
  };
}
