import { BookMarked, Check, Eye, TriangleAlert, type LucideIcon } from 'lucide-react';
import { memo } from 'react';
import type { QueueRow } from '../../../api/index.ts';
import type { Verdict } from '../../../domain/label.ts';
import { SeverityLabel, VerdictLabel } from '../../ui/SeverityLabel.tsx';

const Sign = ({ icon: Icon, label }: { icon: LucideIcon; label: string }) => (
  <Icon role="img" aria-label={label}>
    <title>{label}</title>
  </Icon>
);

function verdictOf({ state, severity, cvssScore }: QueueRow['standing']): Verdict | undefined {
  if (state === 'false-positive') return { kind: state };
  return state === 'decided' && severity ? { kind: 'rating', severity, cvssScore } : undefined;
}

function RowRating({ row: { standing, suggestion }, mark }: { row: QueueRow; mark?: Verdict }) {
  const verdict = mark ?? verdictOf(standing);
  if (verdict) {
    return (
      <>
        <Sign icon={Check} label="Decided" />
        <VerdictLabel verdict={verdict} />
      </>
    );
  }
  if (standing.severity) {
    return (
      <>
        <Sign icon={BookMarked} label="Published" />
        <SeverityLabel severity={standing.severity} score={standing.cvssScore} />
      </>
    );
  }
  if (!suggestion) return null;
  if ('error' in suggestion) {
    return (
      <span className="tag" title={suggestion.error}>
        <TriangleAlert /> Failed
      </span>
    );
  }
  return (
    <>
      {suggestion.needsReview && <Sign icon={Eye} label="Needs review" />}
      <SeverityLabel severity={suggestion.severity} />
      <span className="caption number" title="The expected score, by which the queue is ranked">
        ~{suggestion.expectedScore.toFixed(1)}
      </span>
    </>
  );
}

export const QueueRowContent = memo(function QueueRowContent({ row, mark }: { row: QueueRow; mark?: Verdict }) {
  const { state } = row.standing;
  return (
    <>
      <div className="row">
        <span className="queue-name grow truncate">{row.cve ?? row.id}</span>
        {state === 'stale' && <span className="tag">Code changed</span>}
        {state === 'conflict' && <span className="tag">Conflict</span>}
        <RowRating row={row} mark={mark} />
      </div>
      <div className="queue-title truncate">{row.title}</div>
    </>
  );
});
