/**
 * Classes that are made of parts, as a CVSS vector is of its metrics' values. Each head has a few parts, and an
 * outcome has one part of every head. What a learner finds out about a part holds for all outcomes that share it.
 */
export interface Outcomes {
  count: number;
  /** The parts are numbered head by head. Those of the first head are the groups. */
  headSizes: number[];
  partCount: number;
  /** For each outcome, its part of each head. */
  parts: Uint8Array;
}

/** What is known of an example: its group always, and perhaps which outcome of that group. */
export interface Target {
  group: number;
  outcome: number | undefined;
  weight: number;
}

/** Each outcome is given as its choice within every head. */
export function defineOutcomes(headSizes: number[], choices: readonly number[][]): Outcomes {
  let partCount = 0;
  const firsts = headSizes.map((size) => (partCount += size) - size);
  const parts = Uint8Array.from(choices.flatMap((choice) => choice.map((value, head) => firsts[head]! + value)));
  return { count: choices.length, headSizes, partCount, parts };
}

export const plainOutcomes = (count: number): Outcomes =>
  defineOutcomes(
    [count],
    Array.from({ length: count }, (_, outcome) => [outcome]),
  );

export const groupOf = (outcomes: Outcomes, outcome: number): number =>
  outcomes.parts[outcome * outcomes.headSizes.length]!;

/** The parts that a target is known to have. */
export function partsOf(outcomes: Outcomes, { group, outcome }: Omit<Target, 'weight'>): ArrayLike<number> {
  const heads = outcomes.headSizes.length;
  return outcome === undefined ? [group] : outcomes.parts.subarray(outcome * heads, (outcome + 1) * heads);
}

/** Sums a number per outcome into a number per part. Of probabilities, this gives the marginals. */
export function sumByPart(outcomes: Outcomes, values: Float32Array, sums = new Float32Array(outcomes.partCount)) {
  const { count, parts } = outcomes;
  const heads = outcomes.headSizes.length;
  sums.fill(0);
  for (let outcome = 0; outcome < count; outcome++) {
    const value = values[outcome]!;
    if (value !== 0) for (let at = outcome * heads; at < (outcome + 1) * heads; at++) sums[parts[at]!]! += value;
  }
  return sums;
}

/** Adds to each outcome's logit those of its parts. */
export function addPartLogits(outcomes: Outcomes, logits: Float32Array, partLogits: Float32Array): void {
  const { count, parts } = outcomes;
  const heads = outcomes.headSizes.length;
  for (let outcome = 0, at = 0; outcome < count; outcome++) {
    let sum = logits[outcome]!;
    for (let head = 0; head < heads; head++) sum += partLogits[parts[at++]!]!;
    logits[outcome] = sum;
  }
}

/** Turns logits into probabilities, in place. */
export function softmax(values: Float32Array, start = 0, end = values.length): Float32Array {
  let top = -Infinity;
  let total = 0;
  for (let i = start; i < end; i++) if (values[i]! > top) top = values[i]!;
  for (let i = start; i < end; i++) total += values[i] = Math.exp(values[i]! - top);
  for (let i = start; i < end; i++) values[i]! /= total;
  return values;
}

// The group is what users act on, so its loss counts on top of the outcome's.
const GROUP_LOSS_WEIGHT = 2;

/** Turns probabilities into the loss's gradient by the logits, in place. What is under `cutoff` becomes 0. */
export function toGradient(outcomes: Outcomes, values: Float32Array, target: Target, cutoff = 0): void {
  const { count, parts } = outcomes;
  const heads = outcomes.headSizes.length;
  let groupProbability = 1e-12;
  for (let i = 0; i < count; i++) if (parts[i * heads] === target.group) groupProbability += values[i]!;
  for (let i = 0; i < count; i++) {
    const probability = values[i]!;
    let slope = GROUP_LOSS_WEIGHT * probability * (parts[i * heads] === target.group ? 1 - 1 / groupProbability : 1);
    if (target.outcome !== undefined) slope += probability - (i === target.outcome ? 1 : 0);
    values[i] = Math.abs(slope) < cutoff ? 0 : slope * target.weight;
  }
}
