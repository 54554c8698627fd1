import { expect, test } from 'vitest';
import {
  addRow,
  classProbabilities,
  defineOutcomes,
  findNeighbours,
  fitClassifier,
  fitStack,
  fitTrees,
  fitVocabulary,
  groupedFolds,
  indexNeighbours,
  pack,
  plainOutcomes,
  quantise,
  seededRandom,
  softmax,
  toTerms,
  treeProbabilities,
  unpack,
} from '../../src/engine/learn/index.ts';

const times = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));

/** The label is the exclusive or of having term 0 and having term 1, which no linear model can learn. */
function exclusiveOr(count: number) {
  const random = seededRandom(1);
  return times(count, () => {
    const terms = toTerms(times(12, (term) => term).filter(() => random() < 0.5));
    return { terms, label: Number(terms.includes(0) !== terms.includes(1)), weight: 1 };
  });
}

test('the net learns an exclusive or', () => {
  const model = fitClassifier(exclusiveOr(2000), {
    classCount: 2,
    maxTerms: 20,
    width: 16,
    epochs: 10,
    random: seededRandom(2),
  });
  const chances = exclusiveOr(2200)
    .slice(2000)
    .map(({ terms, label }) => classProbabilities(model, terms)[label]);
  expect(Math.min(...chances)).toBeGreaterThan(0.6);
});

test('trees learn an exclusive or, and learn a second head only from the examples that have one', () => {
  const outcomes = defineOutcomes(
    [2, 2],
    times(4, (outcome) => [outcome >> 1, outcome & 1]),
  );
  const examples = exclusiveOr(600).map(({ terms, label }, at) => ({
    columns: terms,
    target: { group: label, outcome: at % 3 === 0 ? 2 * label + Number(terms.includes(5)) : undefined, weight: 1 },
  }));
  const options = { columnCount: 12, treeCount: 60, leafCount: 16, rate: 0.3, ridge: 1, columnShare: 1 };
  const trees = fitTrees(outcomes, examples, { ...options, random: seededRandom(3) });
  const likelyParts = (...columns: number[]) =>
    [...treeProbabilities(outcomes, trees, Uint32Array.from(columns))].map((chance) => chance > 0.85);
  expect(likelyParts(0, 5)).toEqual([false, true, false, true]);
  expect(likelyParts(0, 1)).toEqual([true, false, true, false]);
});

test('the stack halves an opinion that is twice too sure, and ignores noise', () => {
  const random = seededRandom(4);
  const examples = times(4000, () => {
    const logits = Float32Array.of(0, 6 * random() - 3);
    const group = Number(random() < softmax(logits.slice())[1]);
    const byOutcome = [logits.map((logit) => 2 * logit), Float32Array.of(0, 4 * random() - 2)];
    return { opinions: { byOutcome, byPart: [] }, target: { group, outcome: undefined, weight: 1 } };
  });
  const { weights } = fitStack(plainOutcomes(2), { byOutcome: 2, byPart: 0 }, examples, { epochs: 4, random });
  expect(weights[0]).toBeCloseTo(0.5, 1);
  expect(Math.abs(weights[1])).toBeLessThan(0.08);
});

test('neighbours are found by rare terms, and a term that most documents have finds none', () => {
  const index = indexNeighbours(times(300, (document) => toTerms([7, 1000 + document, 2000 + (document >> 1)])));
  const found = (terms: number[], isAllowed?: (document: number) => boolean) =>
    findNeighbours(index, toTerms(terms), 5, isAllowed).map(({ document }) => document);
  expect(found([7, 1201, 2100])).toEqual([201, 200]);
  expect(found([7, 1201, 2100], (document) => document !== 201)).toEqual([200]);
  expect(found([7])).toEqual([]);
});

test('a vocabulary keeps the terms whose documents weigh most', () => {
  const documents = [[1, 2], [1, 3], [1, 3], [4]].map((terms) => toTerms(terms));
  expect([...fitVocabulary(documents, [1, 1, 1, 2.5], { maxTerms: 2, minWeight: 0 }).terms]).toEqual([1, 4]);
});

test('a quantised row is within a tenth of its own largest number, however small the row', () => {
  const rows = [
    [100, -40, 3],
    [0.1, 0.04, -0.07],
    [0, 0, 0],
  ];
  const matrix = quantise(Float32Array.from(rows.flat()), 3);
  rows.forEach((row, at) => {
    const restored = new Float32Array(3);
    addRow(restored, matrix, at, 1);
    row.forEach((value, column) => expect(Math.abs(restored[column] - value)).toBeLessThanOrEqual(row[0] / 10));
  });
});

test('rows linked by a chain of keys share a fold, and the others spread', () => {
  const folds = groupedFolds(
    times(200, (row) => (row < 50 ? [`link ${row}`, `link ${row + 1}`] : [`own ${row}`])).reverse(),
    5,
    1,
  );
  expect(new Set(folds.slice(150)).size).toBe(1);
  expect(new Set(folds.slice(0, 150)).size).toBe(5);
});

test('packed data comes back from any offset, and is refused when cut short', () => {
  const data = { name: 'é', odd: Uint8Array.of(1, 2, 3), nested: [{ weights: Float32Array.of(0.5, -2) }] };
  const packed = pack(data);
  expect(unpack(Uint8Array.of(9, ...packed).subarray(1))).toEqual(data);
  expect(() => unpack(packed.slice(0, -1))).toThrow(RangeError);
});
