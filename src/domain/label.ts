import type { Rating } from './case.ts';

export const ORIGINS = ['person', 'tool', 'model', 'import'] as const;
export type Origin = (typeof ORIGINS)[number];

export type Verdict = ({ kind: 'rating' } & Rating) | { kind: 'false-positive' };

/** What a person's label says of a whole case. An undo takes back the label that it supersedes. */
export interface VerdictEvent {
  uuid: string;
  author: string;
  value: Verdict | { kind: 'undo' };
  supersedes: readonly string[];
}

export type LiveVerdict<E extends VerdictEvent> = E & { value: Verdict };

/**
 * The verdicts that stand: neither undone nor superseded. An undone verdict is as if never given, so whatever it
 * superseded stands again. Time plays no part, so the result is the same in any order of events.
 */
export function liveVerdicts<E extends VerdictEvent>(events: readonly E[]): LiveVerdict<E>[] {
  const undone = new Set(events.filter(({ value }) => value.kind === 'undo').flatMap((event) => event.supersedes));
  const given = events.filter(
    (event): event is LiveVerdict<E> => event.value.kind !== 'undo' && !undone.has(event.uuid),
  );
  const superseded = new Set(given.flatMap((event) => event.supersedes));
  return given.filter((event) => !superseded.has(event.uuid));
}

const outcomeOf = (verdict: Verdict): string => (verdict.kind === 'rating' ? verdict.severity : verdict.kind);

export const isConflict = (verdicts: readonly Verdict[]): boolean => new Set(verdicts.map(outcomeOf)).size > 1;
