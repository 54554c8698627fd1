/** The bands that a method can answer, in ascending order. */
export const BANDS = ['low', 'medium', 'high', 'critical'] as const;
export type Band = (typeof BANDS)[number];

/** CVSS also has None, for a score of 0. It can be published, but is never predicted. */
export const SEVERITIES = ['none', ...BANDS] as const;
export type Severity = (typeof SEVERITIES)[number];

export type BandProbabilities = Record<Band, number>;

/** The score that stands for a rating that gives only its band. */
export const BAND_MIDPOINT: Record<Band, number> = { low: 2, medium: 5.45, high: 7.95, critical: 9.5 };

export const mapBands = <T>(valueOf: (band: Band, index: number) => T): Record<Band, T> => ({
  low: valueOf('low', 0),
  medium: valueOf('medium', 1),
  high: valueOf('high', 2),
  critical: valueOf('critical', 3),
});

/** The CVSS v3 and v4 scale. */
export function severityOfScore(score: number): Severity {
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  if (score >= 4) return 'medium';
  return score > 0 ? 'low' : 'none';
}

/** Reads a band in any letter case. GitHub and Red Hat say Moderate and Important. */
export function parseSeverity(text: string): Severity | undefined {
  const word = text.trim().toLowerCase();
  if (word === 'moderate') return 'medium';
  if (word === 'important') return 'high';
  return SEVERITIES.find((severity) => severity === word);
}

export const severityName = (severity: Severity): string => severity.charAt(0).toUpperCase() + severity.slice(1);

export const isAtLeast = (severity: Severity, threshold: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);

/** A tie goes to the more severe band: overrating costs a look, underrating a miss. */
export const likeliestBand = (probabilities: BandProbabilities): Band =>
  BANDS.reduce((best, band) => (probabilities[band] >= probabilities[best] ? band : best));

export function normaliseBands(weights: Record<Band, number>): BandProbabilities {
  const total = BANDS.reduce((sum, band) => sum + weights[band], 0);
  return mapBands((band) => (total > 0 ? weights[band] / total : 1 / BANDS.length));
}
