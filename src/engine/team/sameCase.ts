import { groupOf, type PastCase, type Search } from '../retrieval/index.ts';
import type { Identity } from '../severity/index.ts';

export interface Vote {
  past: PastCase;
  /** What it weighs in a vote in which the models weigh 1. */
  weight: number;
}

const SAME_CASE_WEIGHT = 12;

/** Without a CVE to go by, a text that only one of the two has is a difference: a message fits many functions. */
export function isSameCase(past: PastCase, { cve, description, code }: Identity): boolean {
  if (cve && past.cve) return cve === past.cve;
  return description === past.descriptionHash && code === past.codeHash;
}

/** The standing ratings of these precedents and their CVEs, which share one weight. Verdicts outrank the rest. */
export function sameCaseVotes(search: Search, precedents: readonly PastCase[]): Vote[] {
  const ratings = precedents.flatMap((past) => [past, ...search.othersOfCve(past)]);
  const verdicts = ratings.filter(({ source }) => source === 'verdict');
  // A dataset repeats a CVE's rating on each of its functions.
  const published = new Map(ratings.map((past) => [`${past.dataset} ${groupOf(past)} ${past.severity}`, past]));
  const voters = verdicts.length > 0 ? verdicts : [...published.values()];
  return voters.map((past) => ({ past, weight: SAME_CASE_WEIGHT / voters.length }));
}
