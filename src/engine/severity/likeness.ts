import { classProbabilities, fitClassifier, type Classifier, type Random, type Terms } from '../learn/index.ts';
import type { Example } from './trainingCases.ts';

/** Learns from a description's words whether its case comes with code. It reads no rating. */
export const fitLikeness = (examples: readonly Example[], random: Random): Classifier =>
  fitClassifier(
    examples.map(({ words, subject }) => ({ terms: words, label: subject.code ? 1 : 0, weight: 1 })),
    { classCount: 2, maxTerms: 12_000, width: 8, epochs: 1, random },
  );

// Even among advisories of the same kind, few have their code in a dataset.
const CERTAIN_FROM = 0.2;

/** From 0 to 1: how like the training cases that come with code a description is. */
export const likenessOf = (classifier: Classifier, words: Terms): number =>
  Math.min(1, classProbabilities(classifier, words)[1]! / CERTAIN_FROM);
