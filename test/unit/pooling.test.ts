import { expect, test } from 'vitest';
import { BANDS, mapBands, normaliseBands } from '../../src/domain/severity.ts';
import { relevantLines } from '../../src/engine/assess/prompts/relevantLines.ts';
import { fitPooling, isConvincing, likelihoodsOf } from '../../src/engine/assess/secondOpinion/pooling.ts';
import { seededRandom } from '../support/cases.ts';

const leaning = (favourite, strength = 5) => normaliseBands(mapBands((band) => (band === favourite ? strength : 1)));

/** Trials in which the first opinion is calibrated, and right 5 times in 8. */
function trialsOf(seed, replyTo) {
  const random = seededRandom(seed);
  const anyBand = () => BANDS[Math.floor(4 * random())];
  return Array.from({ length: 160 }, () => {
    const first = anyBand();
    const truth = random() < 0.5 ? first : anyBand();
    return { alone: leaning(first), truth, reply: replyTo({ first, truth, random, anyBand }) };
  });
}

const shareConvincing = (replyTo) =>
  Array.from({ length: 50 }, (_, seed) => isConvincing(fitPooling(trialsOf(seed * 7919 + 1, replyTo)))).filter(Boolean)
    .length / 50;

test.each([
  ['always says High', () => leaning('high', 1000)],
  ['guesses with certainty', ({ anyBand }) => leaning(anyBand(), 1000)],
  ['repeats the first opinion', ({ first }) => leaning(first, 1000)],
])('a model that %s is hardly ever trusted', (_, replyTo) => {
  expect(shareConvincing(replyTo)).toBeLessThanOrEqual(0.04);
});

test('a model that knows something more is trusted, and by less than it claims', () => {
  const replyTo = ({ truth, random, anyBand }) => leaning(random() < 0.4 ? truth : anyBand(), 1000);
  expect(shareConvincing(replyTo)).toBeGreaterThan(0.95);
  expect(fitPooling(trialsOf(1, replyTo)).weight).toBeLessThan(0.5);
});

test("a model's standing bias counts for nothing", () => {
  const biased = (band) => normaliseBands({ ...leaning(band), high: 20 * leaning(band).high });
  const likelihoods = likelihoodsOf(biased('low'), fitPooling(trialsOf(1, ({ truth }) => biased(truth))));
  expect(biased('low').high).toBeGreaterThan(biased('low').low);
  expect(likelihoods.low).toBeGreaterThan(5 * likelihoods.high);
});

test('a compact prompt keeps the signature, what the description names, and what copies memory', () => {
  const code = [
    'int load(FILE *in)',
    '{',
    '  int a = 0;',
    '  // palette',
    '  paletteSize = next(in);',
    '  a++;',
    '  memcpy(to, from, n);',
    '  return a;',
    '}',
  ];
  expect(relevantLines(code.join('\r\n'), 'An unchecked palette length.', 3)).toBe(
    'int load(FILE *in)\npaletteSize = next(in);\nmemcpy(to, from, n);',
  );
});
