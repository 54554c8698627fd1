import { useRef } from 'react';
import type { Assessment } from '../../../api/index.ts';
import type { Verdict } from '../../../domain/label.ts';
import { BANDS, severityName, type Band } from '../../../domain/severity.ts';
import { CommandButton } from '../../commands/CommandButton.tsx';
import type { CommandId } from '../../commands/commands.ts';
import { Keys } from '../../commands/Keys.tsx';
import { useCommand } from '../../commands/registry.ts';
import { useCursor } from '../cursor.ts';
import { useNotes, writeNote } from '../notes.ts';
import { useVector } from '../useVector.ts';
import { giveVerdict } from '../verdicts.ts';

const MAX_NOTE_LENGTH = 100_000;

const RATE: Record<Band, CommandId> = {
  low: 'rateLow',
  medium: 'rateMedium',
  high: 'rateHigh',
  critical: 'rateCritical',
};

/** These verdicts owe nothing to what has been drawn, so they go to wherever the cursor is by now. */
const giveAtCursor = (verdict: Verdict): void => giveVerdict(useCursor.getState().key, verdict);

function BandButton({ band }: { band: Band }) {
  useCommand(RATE[band], () => giveAtCursor({ kind: 'rating', severity: band }));
  return <CommandButton command={RATE[band]}>{severityName(band)}</CommandButton>;
}

function Note({ caseKey, draft }: { caseKey: number; draft?: string }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const note = useNotes(({ typed }) => typed[caseKey]) ?? draft;
  const isUnsaved = useNotes(({ unsaved }) => unsaved[caseKey]);
  useCommand('editNote', () => {
    field.current?.focus();
    field.current?.setSelectionRange(MAX_NOTE_LENGTH, MAX_NOTE_LENGTH);
  });
  return (
    <div className="verdict-note">
      <textarea
        ref={field}
        className="input"
        aria-label="Note"
        placeholder="Add a note to the verdict"
        maxLength={MAX_NOTE_LENGTH}
        // Until the saved draft has come, typing would replace it.
        readOnly={note === undefined}
        value={note ?? ''}
        onChange={({ target }) => writeNote(caseKey, target.value)}
      />
      {isUnsaved ? <span className="tag">Not saved yet</span> : <Keys command="editNote" />}
    </div>
  );
}

export function VerdictBar({
  caseKey,
  draft,
  assessment,
}: {
  caseKey: number;
  draft?: string;
  assessment?: Assessment;
}) {
  useCommand('falsePositive', () => giveAtCursor({ kind: 'false-positive' }));
  const vector = useVector(assessment);
  useCommand(
    'accept',
    assessment && (() => giveVerdict(caseKey, vector?.verdict ?? { kind: 'rating', severity: assessment.severity })),
  );
  return (
    <footer className="verdict-bar">
      {/* Keyed, so that the field's own undo cannot bring one case's note into another. */}
      <Note key={caseKey} caseKey={caseKey} draft={draft} />
      <div className="row" role="group" aria-label="Verdict">
        {BANDS.map((band) => (
          <BandButton key={band} band={band} />
        ))}
        <CommandButton command="falsePositive">False positive</CommandButton>
        <CommandButton command="accept" kind="primary">
          {vector?.edited.length ? 'Accept edit' : 'Accept'}
        </CommandButton>
      </div>
    </footer>
  );
}
