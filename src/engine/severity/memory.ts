import { findNeighbours, indexNeighbours, type NeighbourIndex, type Target, type Terms } from '../learn/index.ts';

/** The ratings of training cases, found by the hashes of their rare words. */
export interface Memory {
  index: NeighbourIndex;
  /** The fold times 4, plus the band. */
  foldsAndBands: Uint8Array;
  outcomes: Uint16Array;
  /** In 255ths. */
  weights: Uint8Array;
}

export interface Vote {
  target: Target;
  fold: number;
  similarity: number;
}

const NO_OUTCOME = 0xffff;
const VOTER_COUNT = 30;

export const memorise = (cases: readonly { words: Terms; target: Target; fold: number }[]): Memory => ({
  index: indexNeighbours(cases.map(({ words }) => words)),
  foldsAndBands: Uint8Array.from(cases, ({ fold, target }) => 4 * fold + target.group),
  outcomes: Uint16Array.from(cases, ({ target }) => target.outcome ?? NO_OUTCOME),
  weights: Uint8Array.from(cases, ({ target }) => Math.ceil(255 * Math.min(1, target.weight))),
});

/** The closest cases outside `heldOutFold`. */
export function recall(memory: Memory, words: Terms, heldOutFold: number | undefined): Vote[] {
  const foldOf = (document: number) => memory.foldsAndBands[document]! >> 2;
  const closest = findNeighbours(memory.index, words, VOTER_COUNT, (document) => foldOf(document) !== heldOutFold);
  return closest.map(({ document, similarity }) => {
    const outcome = memory.outcomes[document]!;
    const target = {
      group: memory.foldsAndBands[document]! & 3,
      outcome: outcome === NO_OUTCOME ? undefined : outcome,
      weight: memory.weights[document]! / 255,
    };
    return { target, fold: foldOf(document), similarity };
  });
}
