import type { Subject } from '../../domain/case.ts';
import { BANDS } from '../../domain/severity.ts';
import type { Sketch } from './sketch.ts';

/** What a habit can be about, each with its strength in a case. */
export type Traits = [name: string, strength: number][];

/**
 * Where a team rates lower or higher than what came before it: for each trait, what it adds to the log-odds of each
 * of `MOVES`. A move keeps the order within a class, which a lean towards one band would not.
 */
export type Habits = Record<string, number[]>;

export interface HabitExample {
  traits: Traits;
  /** The probability of each band before this team's habits. */
  bands: Float32Array;
  band: number;
}

/** In bands. */
const MOVES = [-3, -2, -1, 1, 2, 3];
// Where moves end alike, at Low or at Critical, the shortest is believed.
const MOVE_LOG_ODDS = MOVES.map((move) => -3 - Math.abs(move));
const PRIOR_VARIANCE = 20;
// A smooth L1 penalty, so that one habit explains the ratings in place of several related ones.
const SPARSITY = 0.7;
// A habit about everything must show in many classes before it outweighs a habit about one.
const STRENGTH = { everything: 0.3, project: 0.5 };
const STEPS = 40;

export const isWeakness = (name: string): boolean => /^CWE-\d+$/.test(name);

export function traitsOf({ weaknesses }: Sketch, { cwe = [], project }: Pick<Subject, 'cwe' | 'project'>): Traits {
  const shares = new Map(Object.entries(weaknesses));
  // The stated weakness adds to the inferred one, which is all that a case without a CWE is matched by.
  const stated = cwe.filter(isWeakness);
  for (const name of stated) shares.set(name, (shares.get(name) ?? 0) + 1 / stated.length);
  // A vague guess stays short.
  const length = Math.max(0.5, Math.hypot(...shares.values()));
  const traits: Traits = [...shares].map(([name, share]) => [name, share / length]);
  if (project) traits.push([`project ${project}`, STRENGTH.project]);
  return [...traits, ['everything', STRENGTH.everything]];
}

const moved = (band: number, move: number): number => Math.min(BANDS.length - 1, Math.max(0, band + move));

export function applyHabits(habits: Habits, traits: Traits, bands: Float32Array): Float32Array {
  const logOdds = [...MOVE_LOG_ODDS];
  for (const [name, strength] of traits) habits[name]?.forEach((weight, move) => (logOdds[move]! += strength * weight));
  const after = bands.slice();
  let total = 1;
  for (let move = 0; move < MOVES.length; move++) {
    const odds = Math.exp(logOdds[move]!);
    for (let band = 0; band < bands.length; band++) after[moved(band, MOVES[move]!)]! += odds * bands[band]!;
    total += odds;
  }
  return after.map((share) => share / total);
}

/** The floor keeps one surprising rating from being taken as proof of a move. */
const likelihoodOf = ({ bands, band }: HabitExample, move: number): number =>
  bands.reduce((sum, probability, from) => (moved(from, move) === band ? sum + probability : sum), 0.02);

/** The likeliest habits under their prior, by Rprop. */
export function fitHabits(examples: readonly HabitExample[]): Habits {
  const names = [...new Set(examples.flatMap(({ traits }) => traits.map(([name]) => name)))];
  const columns = new Map(names.map((name, at) => [name, at * MOVES.length]));
  const rows = examples.map((example) => ({
    at: example.traits.map(([name]) => columns.get(name)!),
    strengths: example.traits.map(([, strength]) => strength),
    ifSame: likelihoodOf(example, 0),
    ifMoved: MOVES.map((move) => likelihoodOf(example, move)),
  }));
  const weights = new Float64Array(MOVES.length * columns.size);
  const sizes = weights.map(() => 0.3);
  const odds = new Float64Array(MOVES.length);
  let previous = weights.slice();
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight) => -weight / PRIOR_VARIANCE - SPARSITY * Math.tanh(5 * weight));
    for (const { at, strengths, ifSame, ifMoved } of rows) {
      let total = 1;
      let explained = ifSame;
      for (let move = 0; move < MOVES.length; move++) {
        let logOdds = MOVE_LOG_ODDS[move]!;
        for (let i = 0; i < at.length; i++) logOdds += strengths[i]! * weights[at[i]! + move]!;
        total += odds[move] = Math.exp(logOdds);
        explained += odds[move]! * ifMoved[move]!;
      }
      for (let move = 0; move < MOVES.length; move++) {
        const slope = odds[move]! * (ifMoved[move]! / explained - 1 / total);
        for (let i = 0; i < at.length; i++) slopes[at[i]! + move]! += strengths[i]! * slope;
      }
    }
    slopes.forEach((slope, at) => {
      sizes[at] = Math.min(1, sizes[at]! * (slope * previous[at]! < 0 ? 0.5 : 1.2));
      weights[at]! += Math.sign(slope) * sizes[at]!;
    });
    previous = slopes;
  }
  return Object.fromEntries([...columns].map(([name, at]) => [name, [...weights.subarray(at, at + MOVES.length)]]));
}
