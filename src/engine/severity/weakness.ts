import { classProbabilities, fitClassifier, type Terms, type Classifier, type Random } from '../learn/index.ts';
import type { Example } from './trainingCases.ts';

/** Names the weakness in a description. It reads no rating, so it needs no folds. */
export interface WeaknessModel extends Classifier {
  /** The commonest CWEs. One more class, the last, stands for all others. */
  cwes: string[];
}

const CWE_COUNT = 95;

export function fitWeaknessModel(examples: readonly Example[], random: Random): WeaknessModel {
  const labelled = examples.flatMap(({ all, subject, emphasis, target }) => {
    const cwe = subject.cwe?.find((name) => /^CWE-\d+$/.test(name));
    return cwe ? [{ terms: all, cwe, weight: Math.sqrt(emphasis) * target.weight }] : [];
  });
  const mass = new Map<string, number>();
  for (const { cwe, weight } of labelled) mass.set(cwe, (mass.get(cwe) ?? 0) + weight);
  const cwes = [...mass.keys()].sort((a, b) => mass.get(b)! - mass.get(a)!).slice(0, CWE_COUNT);
  const classifier = fitClassifier(
    labelled.map((example) => ({
      ...example,
      label: cwes.includes(example.cwe) ? cwes.indexOf(example.cwe) : cwes.length,
    })),
    { classCount: cwes.length + 1, maxTerms: 12_000, width: 32, epochs: 2, random },
  );
  return { cwes, ...classifier };
}

const LEAST_PROBABILITY = 0.03;

/** The probability of each CWE that is at all likely. */
export function likelyWeaknesses(model: WeaknessModel, terms: Terms): Record<string, number> {
  const probabilities = classProbabilities(model, terms);
  return Object.fromEntries(
    model.cwes.flatMap((cwe, at) => (probabilities[at]! >= LEAST_PROBABILITY ? [[cwe, probabilities[at]!]] : [])),
  );
}
