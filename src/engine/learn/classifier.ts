import type { Terms } from './hash.ts';
import { fitNet, netLogits, type Net } from './net.ts';
import { plainOutcomes, softmax } from './outcomes.ts';
import { shuffle, type Random } from './random.ts';
import { encodeTerms, fitVocabulary, type Vocabulary } from './vocabulary.ts';

/** A net with its own vocabulary, for plain classes. */
export interface Classifier {
  vocabulary: Vocabulary;
  net: Net;
}

export interface ClassifierOptions {
  classCount: number;
  maxTerms: number;
  width: number;
  epochs: number;
  random: Random;
}

export function fitClassifier(
  examples: readonly { terms: Terms; label: number; weight: number }[],
  { classCount, maxTerms, width, epochs, random }: ClassifierOptions,
): Classifier {
  const vocabulary = fitVocabulary(
    examples.map(({ terms }) => terms),
    examples.map(({ weight }) => weight),
    { maxTerms, minWeight: 2 },
  );
  const rows = examples.map(({ terms, label, weight }) => ({
    row: encodeTerms(vocabulary, terms),
    target: { group: label, outcome: label, weight },
  }));
  const schedule = Array.from({ length: epochs }, () => shuffle([...rows], random)).flat();
  const options = { columnCount: vocabulary.terms.length, width, embeddingRate: 0.2, outputRate: 0.015, dropout: 0.15 };
  return { vocabulary, net: fitNet(plainOutcomes(classCount), schedule, { ...options, random }) };
}

export const classProbabilities = ({ vocabulary, net }: Classifier, terms: Terms): Float32Array =>
  softmax(netLogits(net, encodeTerms(vocabulary, terms)));
