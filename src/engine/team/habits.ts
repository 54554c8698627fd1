import type { Subject } from '../../domain/case.ts';
import type { Sketch } from './sketch.ts';

/** What a habit can be about, each with its strength in a case. */
export type Traits = [name: string, strength: number][];

/**
 * Where a team rates a band lower or higher than what came before it: for each trait, what it adds to the log-odds of
 * a move down and of a move up. A move keeps the order within a class, which a lean towards one band would not.
 */
export type Habits = Record<string, [down: number, up: number]>;

export interface HabitExample {
  traits: Traits;
  /** The probability of each band before this team's habits. */
  bands: Float32Array;
  band: number;
}

const MOVE_LOG_ODDS = -4;
const PRIOR_VARIANCE = 20;
// A smooth L1 penalty, so that one habit explains the ratings in place of several related ones.
const SPARSITY = 0.7;
// A habit about everything must show in many classes before it outweighs a habit about one.
const STRENGTH = { everything: 0.2, project: 0.5 };
const STEPS = 40;

export function traitsOf({ weaknesses }: Sketch, { cwe = [], project }: Pick<Subject, 'cwe' | 'project'>): Traits {
  const shares = new Map(Object.entries(weaknesses));
  // The stated weakness adds to the inferred one, which is all that a case without a CWE is matched by.
  const stated = cwe.filter((name) => /^CWE-\d+$/.test(name));
  for (const name of stated) shares.set(name, (shares.get(name) ?? 0) + 1 / stated.length);
  // A vague guess stays short.
  const length = Math.max(0.5, Math.hypot(...shares.values()));
  const traits: Traits = [...shares].map(([name, share]) => [name, share / length]);
  if (project) traits.push([`project ${project}`, STRENGTH.project]);
  return [...traits, ['everything', STRENGTH.everything]];
}

function moved(bands: Float32Array, by: -1 | 1): Float32Array {
  const result = new Float32Array(bands.length);
  bands.forEach((probability, band) => (result[Math.min(bands.length - 1, Math.max(0, band + by))]! += probability));
  return result;
}

export function applyHabits(habits: Habits, traits: Traits, bands: Float32Array): Float32Array {
  const [down, up] = ([0, 1] as const).map((move) =>
    Math.exp(traits.reduce((sum, [name, strength]) => sum + strength * (habits[name]?.[move] ?? 0), MOVE_LOG_ODDS)),
  ) as [number, number];
  const [lower, higher] = [moved(bands, -1), moved(bands, 1)];
  return bands.map((same, band) => (same + down * lower[band]! + up * higher[band]!) / (1 + down + up));
}

/** The likeliest habits under their prior, by Rprop. */
export function fitHabits(examples: readonly HabitExample[]): Habits {
  const columns = new Map<string, number>();
  const columnOf = (name: string) => columns.get(name) ?? (columns.set(name, 2 * columns.size), 2 * columns.size - 2);
  const rows = examples.map(({ traits, bands, band }) => ({
    at: traits.map(([name]) => columnOf(name)),
    strengths: traits.map(([, strength]) => strength),
    // The floor keeps one surprising rating from being taken as proof of a move.
    ifSame: bands[band]! + 0.02,
    ifDown: moved(bands, -1)[band]! + 0.02,
    ifUp: moved(bands, 1)[band]! + 0.02,
  }));
  const weights = new Float64Array(2 * columns.size);
  const sizes = weights.map(() => 0.3);
  let previous = weights.slice();
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight) => -weight / PRIOR_VARIANCE - SPARSITY * Math.tanh(5 * weight));
    for (const { at, strengths, ifSame, ifDown, ifUp } of rows) {
      let down = MOVE_LOG_ODDS;
      let up = MOVE_LOG_ODDS;
      for (let i = 0; i < at.length; i++) {
        down += strengths[i]! * weights[at[i]!]!;
        up += strengths[i]! * weights[at[i]! + 1]!;
      }
      down = Math.exp(down);
      up = Math.exp(up);
      const explained = ifSame + down * ifDown + up * ifUp;
      for (let i = 0; i < at.length; i++) {
        slopes[at[i]!]! += strengths[i]! * down * (ifDown / explained - 1 / (1 + down + up));
        slopes[at[i]! + 1]! += strengths[i]! * up * (ifUp / explained - 1 / (1 + down + up));
      }
    }
    slopes.forEach((slope, at) => {
      sizes[at] = Math.min(1, sizes[at]! * (slope * previous[at]! < 0 ? 0.5 : 1.2));
      weights[at]! += Math.sign(slope) * sizes[at]!;
    });
    previous = slopes;
  }
  return Object.fromEntries([...columns].map(([name, at]) => [name, [weights[at]!, weights[at + 1]!]]));
}
