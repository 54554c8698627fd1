import { isWeakness, type Traits } from './habits.ts';

/** Which cases a source's ratings can speak for. */
export interface Reach {
  /** From 0, for ratings of a few weakness classes, to 1, for ratings that say something of any class. */
  breadth: number;
  /** Each class's share of the ratings. */
  shares: Record<string, number>;
}

/** In classes of equal size. */
const NARROW_UP_TO = 3;
const BROAD_FROM = 6;

/** A case's classes, with shares that sum to 1 unless it has none. */
function classesOf(traits: Traits): Traits {
  const classes = traits.filter(([name]) => isWeakness(name));
  const total = classes.reduce((sum, [, strength]) => sum + strength ** 2, 0);
  return classes.map(([name, strength]) => [name, strength ** 2 / total]);
}

export function reachOf(cases: readonly { traits: Traits }[]): Reach {
  const shares: Reach['shares'] = {};
  for (const { traits } of cases)
    for (const [name, share] of classesOf(traits)) shares[name] = (shares[name] ?? 0) + share / cases.length;
  // The inverse of the chance that two cases share a class. Cases with no class share none.
  const classCount = 1 / Object.values(shares).reduce((sum, share) => sum + share ** 2, 0);
  return { breadth: Math.min(1, Math.max(0, (classCount - NARROW_UP_TO) / (BROAD_FROM - NARROW_UP_TO))), shares };
}

/** From 0 to 1. A narrow source reaches only its own main classes. */
export function reachTo({ breadth, shares }: Reach, traits: Traits): number {
  const covered = classesOf(traits).reduce(
    (sum, [name, share]) => sum + share * Math.min(1, NARROW_UP_TO * (shares[name] ?? 0)) ** 2,
    0,
  );
  return Math.max(breadth, covered);
}
