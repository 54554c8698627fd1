import { BANDS } from '../../domain/severity.ts';
import { lexicalSimilarity, type SimilarityParts } from '../../domain/similarity.ts';
import type { Sketch } from './sketch.ts';

/** Which texts two cases can be compared by. */
export type Shared = 'both' | 'description' | 'code';

/** A logistic model for each, in the order of `pairFeatures`. bench/relevance.ts fits them. */
const COEFFICIENTS: Record<Shared, number[]> = {
  both: [-11.64, 1.14, 1.24, -0.29, -0.42, 0.37, 12.32, 0.25],
  description: [-11.78, 1.54, 0, 0, -0.34, 0.4, 12.16, 0.24],
  code: [-8.01, 0, 0.88, -0.08, 0, 0.73, 8.31, 0],
};

const sharedBy = ({ text, lexical }: SimilarityParts): Shared =>
  text === undefined ? 'code' : lexical === undefined ? 'description' : 'both';

/** The retrieval's similarities, and how far the shipped model answers alike for the two. No rating is among them. */
export function pairFeatures(
  { text = 0, lexical = 0, syntactic = 0 }: SimilarityParts,
  a: Sketch,
  b: Sketch,
): number[] {
  let sameBand = 0;
  let sameMetrics = 0;
  for (let part = 0; part < a.marginals.length; part++) {
    if (part < BANDS.length) sameBand += a.marginals[part]! * b.marginals[part]!;
    else sameMetrics += (a.marginals[part]! * b.marginals[part]!) / 8;
  }
  const sameWeakness = Object.entries(a.weaknesses).reduce(
    (sum, [cwe, share]) => sum + share * (b.weaknesses[cwe] ?? 0),
    0,
  );
  return [1, text, lexical, syntactic, lexicalSimilarity(a.words, b.words), sameBand, sameMetrics, sameWeakness];
}

/** The probability that a precedent has the very rating that the case deserves. */
export function relevanceOf(parts: SimilarityParts, a: Sketch, b: Sketch): number {
  const coefficients = COEFFICIENTS[sharedBy(parts)];
  const logit = pairFeatures(parts, a, b).reduce((sum, feature, at) => sum + feature * coefficients[at]!, 0);
  return 1 / (1 + Math.exp(-logit));
}
