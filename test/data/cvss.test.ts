import { expect, test } from 'vitest';
import { parseCvss } from '../../src/domain/cvss.ts';
import { statedRating } from '../../src/domain/statedRating.ts';
import { readTestData } from '../support/testData.ts';

test('every published vector gets its version and its score', () => {
  const rows = [
    ...readTestData('formats/cvss/vectors.jsonl'),
    ...readTestData('formats/cvss/wrong-scores.jsonl').map((row) => ({ ...row, baseScore: row.computed })),
  ];
  const wrong = rows.filter(({ vector, version, baseScore }) => {
    const parsed = parseCvss(vector);
    return parsed?.version !== version || parsed.cvssScore !== baseScore;
  });
  expect(rows.length).toBeGreaterThan(1000);
  expect(wrong).toEqual([]);
});

test('a rating stated in an advisory is nearly always the published one', () => {
  const pairs = readTestData('data/severity/advisories.jsonl.gz').flatMap(({ description, cvssScore }) => {
    const stated = statedRating(description);
    return stated && stated.version !== '2.0' && stated.version !== '4.0' ? [stated.cvssScore === cvssScore] : [];
  });
  expect(pairs.length).toBeGreaterThan(4500);
  expect(pairs.filter(Boolean).length / pairs.length).toBeGreaterThan(0.98);
});
