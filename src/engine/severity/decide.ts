import { BASE_METRIC_KEYS, type BaseMetric } from '../../domain/cvss.ts';
import { BANDS, likeliestBand, mapBands, type Band, type BandProbabilities } from '../../domain/severity.ts';
import { groupOf, sumByPart } from '../learn/index.ts';
import { METRIC_VALUES, type Catalogue } from './catalogue.ts';

/** A probability for each whole vector. Every figure of an answer is read from it, so none contradicts another. */
export interface Joint {
  catalogue: Catalogue;
  probabilities: Float32Array;
}

export interface Decision {
  severity: Band;
  cvssVector: string;
  cvssScore: number;
  expectedScore: number;
  probabilities: BandProbabilities;
  metrics: Record<BaseMetric, Record<string, number>>;
  /** The probability of `severity`. */
  confidence: number;
}

export function bandProbabilities({ catalogue, probabilities }: Joint): BandProbabilities {
  const sums = BANDS.map(() => 0);
  probabilities.forEach((probability, outcome) => (sums[groupOf(catalogue.outcomes, outcome)]! += probability));
  const total = sums.reduce((sum, value) => sum + value, 0);
  return mapBands((_, group) => sums[group]! / total);
}

/** Bayes' rule for evidence that speaks only of the band. Evidence against every band is ignored. */
export function withBandLikelihoods(joint: Joint, likelihoods: Record<Band, number>): Joint {
  const { catalogue } = joint;
  const prior = bandProbabilities(joint);
  const total = BANDS.reduce((sum, band) => sum + prior[band] * likelihoods[band], 0);
  if (!(total > 0 && Number.isFinite(total))) return joint;
  const probabilities = joint.probabilities.map(
    (probability, outcome) => (probability * likelihoods[BANDS[groupOf(catalogue.outcomes, outcome)]!]) / total,
  );
  return { catalogue, probabilities };
}

/** The likeliest band, and the likeliest vector within it, after any further evidence about the band. */
export function decide(before: Joint, bandLikelihoods?: Record<Band, number>): Decision {
  const joint = bandLikelihoods ? withBandLikelihoods(before, bandLikelihoods) : before;
  const { outcomes, cvssVectors, cvssScores } = joint.catalogue;
  const probabilities = bandProbabilities(joint);
  const severity = likeliestBand(probabilities);
  let best = -1;
  let expectedScore = 0;
  joint.probabilities.forEach((probability, outcome) => {
    expectedScore += probability * cvssScores[outcome]!;
    if (BANDS[groupOf(outcomes, outcome)] === severity && probability > (joint.probabilities[best] ?? -1))
      best = outcome;
  });
  const marginals = sumByPart(outcomes, joint.probabilities);
  let part = BANDS.length;
  const metrics = BASE_METRIC_KEYS.map((metric, at) => [
    metric,
    Object.fromEntries(METRIC_VALUES[at]!.map((value) => [value, Math.min(1, marginals[part++]!)])),
  ]);
  return {
    severity,
    cvssVector: cvssVectors[best]!,
    cvssScore: cvssScores[best]!,
    expectedScore: Math.min(10, expectedScore),
    probabilities,
    metrics: Object.fromEntries(metrics) as Decision['metrics'],
    confidence: probabilities[severity],
  };
}
