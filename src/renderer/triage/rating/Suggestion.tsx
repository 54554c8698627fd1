import { Eye } from 'lucide-react';
import type { Assessment } from '../../../api/index.ts';
import { BANDS, severityName } from '../../../domain/severity.ts';
import { formatPercent } from '../../ui/format.ts';
import { Meter } from '../../ui/Meter.tsx';
import { Notice } from '../../ui/notices.tsx';
import { SeverityLabel } from '../../ui/SeverityLabel.tsx';

export function Suggestion({ assessment }: { assessment: Assessment }) {
  const { severity, cvssScore, expectedScore, confidence, needsReview, probabilities, notices } = assessment;
  return (
    <div className="rating-section" role="group" aria-label="Suggestion">
      <div className="row">
        <h2 className="suggestion-band">
          <SeverityLabel severity={severity} score={cvssScore} />
        </h2>
        <dl className="suggestion-figures number">
          <div title="The mean over the scores that the method thinks possible. The queue is ranked by it.">
            <dt>Expected score</dt>
            <dd>{expectedScore.toFixed(1)}</dd>
          </div>
          <div>
            <dt>Confidence</dt>
            <dd>{formatPercent(confidence)}</dd>
          </div>
        </dl>
      </div>
      <div className="probabilities">
        {BANDS.map((band) => (
          <div key={band} data-severity={band}>
            <Meter label={`Probability of ${severityName(band)}`} value={probabilities[band]} />
            {severityName(band)} <span className="number">{formatPercent(probabilities[band])}</span>
          </div>
        ))}
      </div>
      {needsReview && (
        <p className="notice">
          <Eye />
          <span>
            <span className="heading">Needs review.</span> Check it against the evidence.
          </span>
        </p>
      )}
      {notices.map((notice) => (
        <Notice key={notice}>{notice}</Notice>
      ))}
    </div>
  );
}
