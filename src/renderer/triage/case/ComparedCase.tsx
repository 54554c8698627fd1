import type { CaseDetail, Precedent } from '../../../api/index.ts';
import { SeverityLabel } from '../../ui/SeverityLabel.tsx';

/** What a precedent was, how it was rated, and why, if someone wrote that down. */
export function ComparedCase({ past, detail }: { past: Precedent['folded'][number]; detail?: CaseDetail }) {
  const noted = detail?.verdicts.filter(({ note }) => note) ?? [];
  return (
    <div className="compared" role="region" aria-label="Compared precedent" tabIndex={0}>
      <div className="row">
        <span className="heading truncate">{past.cve ?? past.id}</span>
        <SeverityLabel severity={past.severity} score={past.cvssScore} />
        <code className="caption grow truncate">{past.cvssVector}</code>
      </div>
      <p className="prose">{detail?.description ?? past.title}</p>
      {noted.map(({ uuid, author, note }) => (
        <p key={uuid} className="prose">
          <span className="heading">{author}:</span> {note}
        </p>
      ))}
    </div>
  );
}
