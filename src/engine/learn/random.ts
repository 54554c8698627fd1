import { mixHashes } from './hash.ts';

/** Gives numbers in [0, 1). */
export type Random = () => number;

/** A Weyl sequence through a mixer: the same numbers on every platform. */
export function seededRandom(seed: number): Random {
  let step = 0;
  return () => mixHashes(seed, (step = (step + 0x9e3779b9) | 0)) / 2 ** 32;
}

export function shuffle<T>(items: T[], random: Random): T[] {
  for (let i = items.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [items[i], items[j]] = [items[j]!, items[i]!];
  }
  return items;
}
