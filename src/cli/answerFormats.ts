import type { Answer, Assessment } from '../api/index.ts';
import { mapBands, severityName } from '../domain/severity.ts';
import { tableRow } from './terminal.ts';

export interface AnswerFormat {
  header?: string;
  line: (answer: Answer) => string;
}

const round = (value: number): number => Number(value.toFixed(4));

const roundValues = (values: Record<string, number>): Record<string, number> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, round(value)]));

/** Bands are in capitals, as in a file of cases. */
function toRecord(id: string, assessment: Assessment): object {
  const { severity, cvssScore, cvssVector, probabilities, metrics, stated, notices, exchange, needsReview, method } =
    assessment;
  return {
    id,
    severity: severity.toUpperCase(),
    cvssScore,
    cvssVector,
    expectedScore: round(assessment.expectedScore),
    probabilities: mapBands((band) => round(probabilities[band])),
    metrics:
      metrics && Object.fromEntries(Object.entries(metrics).map(([metric, values]) => [metric, roundValues(values)])),
    confidence: round(assessment.confidence),
    needsReview,
    stated: stated && { ...stated, severity: stated.severity.toUpperCase() },
    precedents: assessment.precedents.map((precedent) => ({
      id: precedent.id,
      dataset: precedent.dataset,
      cve: precedent.cve,
      severity: precedent.severity.toUpperCase(),
      similarity: round(precedent.similarity),
      relevance: precedent.relevance && round(precedent.relevance),
      sameCve: precedent.sameCve,
      duplicate: precedent.duplicate,
    })),
    method,
    model: exchange?.model,
    notices: notices.length > 0 ? notices : undefined,
  };
}

/** With `withPrompt`, each line also holds the exact prompt and reply. */
export const jsonLines = (withPrompt: boolean): AnswerFormat => ({
  line(answer) {
    if ('error' in answer) return JSON.stringify(answer);
    const { id, assessment } = answer;
    return JSON.stringify({ ...toRecord(id, assessment), exchange: withPrompt ? assessment.exchange : undefined });
  },
});

// Fixed, so that each row can be printed as it comes.
const WIDTHS = [20, 8, 5, 8, 11];

function cellsOf({
  severity,
  cvssScore,
  expectedScore,
  confidence,
  needsReview,
  precedents: [closest],
}: Assessment): string[] {
  return [
    severityName(severity),
    cvssScore?.toFixed(1) ?? '',
    expectedScore.toFixed(1),
    `${Math.round(100 * confidence)}%${needsReview ? ' review' : ''}`,
    closest ? `${closest.cve ?? closest.id} (${severityName(closest.severity)}, ${closest.similarity.toFixed(2)})` : '',
  ];
}

function remarksOn({ stated, notices }: Assessment): string[] {
  if (!stated) return notices;
  const version = stated.version ? `CVSS ${stated.version}` : 'CVSS, version not given';
  return [
    `The description states ${severityName(stated.severity)}, ${stated.cvssScore?.toFixed(1)} (${version}).`,
    ...notices,
  ];
}

export const table: AnswerFormat = {
  header: tableRow(['Case', 'Severity', 'Score', 'Expected', 'Confidence', 'Best precedent'], WIDTHS),
  line(answer) {
    if ('error' in answer) return tableRow([answer.id, `Failed: ${answer.error}`], WIDTHS);
    const { id, assessment } = answer;
    const rows = [[id, ...cellsOf(assessment)], ...remarksOn(assessment).map((remark) => ['', remark])];
    return rows.map((cells) => tableRow(cells, WIDTHS)).join('\n');
  },
};
