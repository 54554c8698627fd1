import type { Rating, Subject } from '../../domain/case.ts';
import { groupedFolds, type Target } from '../learn/index.ts';
import { targetOf, type BandRating, type Catalogue } from './catalogue.ts';
import { identityKeys } from './seen.ts';
import { codeTerms, descriptionTerms, type TextTerms } from './terms.ts';

export interface RatedCase {
  subject: Omit<Subject, 'id'>;
  rating: Rating;
  /** Rated by a CVE numbering authority or by CISA. They rate differently from NVD, whose way the model follows. */
  isOtherRater?: boolean;
}

export const FOLD_COUNT = 5;

/** One text to learn from. */
export interface Example extends TextTerms {
  subject: RatedCase['subject'];
  target: Target;
  isOtherRater: boolean;
  fold: number;
  /** From 0 to 1: how like the cases that come with code it is. */
  likeness: number;
  /** From 0 to 1, which is the latest year. */
  recency: number;
  /** From 0 to 1: the share of the later epochs that it takes part in. */
  emphasis: number;
}

export interface TrainingCase extends RatedCase {
  rating: BandRating;
  keys: string[];
  fold: number;
}

/** Cases with code come first, so that theirs is the description kept of a CVE. */
export function assignFolds(cases: readonly RatedCase[], seed: number): TrainingCase[] {
  const usable = cases
    .filter((rated): rated is RatedCase & { rating: BandRating } => rated.rating.severity !== 'none')
    .sort((a, b) => Number(!a.subject.code) - Number(!b.subject.code));
  const keys = usable.map(({ subject }) => identityKeys(subject));
  const folds = groupedFolds(keys, FOLD_COUNT, seed);
  return usable.map((rated, row) => ({ ...rated, keys: keys[row]!, fold: folds[row]! }));
}

function counter(keys: readonly string[]): (key: string) => number {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => counts.get(key)!;
}

/** The functions of one CVE are one decision, so each of many weighs less. */
export function codeExamples(catalogue: Catalogue, cases: readonly TrainingCase[]): Example[] {
  const withCode = cases.filter(({ subject }) => subject.code);
  const countOf = counter(withCode.map(({ keys }) => keys[0]!));
  return withCode.map(({ subject, rating, keys, fold, isOtherRater = false }) => ({
    ...codeTerms(subject.code!),
    subject,
    target: targetOf(catalogue, rating, countOf(keys[0]!) ** -0.8),
    fold,
    isOtherRater,
    likeness: 1,
    recency: 1,
    emphasis: 1,
  }));
}

const yearOf = ({ published, cve }: RatedCase['subject']) => Number(/\d{4}/.exec(published ?? cve ?? '')?.[0] ?? 0);

const RECENCY_PER_YEAR = 0.6;

/** One for each CVE. Their likeness and emphasis are still to be set. */
export function descriptionExamples(catalogue: Catalogue, cases: readonly TrainingCase[]): Example[] {
  const byCve = new Map<string, TrainingCase>();
  for (const rated of cases) {
    if (rated.subject.description && !byCve.has(rated.keys[0]!)) byCve.set(rated.keys[0]!, rated);
  }
  const distinct = [...byCve.values()];
  const countOf = counter(distinct.map(({ subject }) => subject.description!));
  // A percentile, which a mistyped date cannot move.
  const years = distinct
    .flatMap(({ subject, isOtherRater }) => (isOtherRater ? [] : yearOf(subject)))
    .sort((a, b) => a - b);
  const latest = years[Math.floor(0.9 * years.length)] ?? 0;
  return distinct.map(({ subject, rating, fold, isOtherRater = false }) => ({
    ...descriptionTerms(subject.description!),
    subject,
    target: targetOf(catalogue, rating, countOf(subject.description!) ** -0.5),
    fold,
    isOtherRater,
    likeness: 1,
    recency: RECENCY_PER_YEAR ** Math.max(0, latest - yearOf(subject)),
    emphasis: 1,
  }));
}
