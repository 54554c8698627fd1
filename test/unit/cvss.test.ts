import { expect, test } from 'vitest';
import { baseMetricsOf, formatCvssVector, parseCvss } from '../../src/domain/cvss.ts';
import { statedRating } from '../../src/domain/statedRating.ts';

const WORST = 'AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H';

test.each([
  [`CVSS:3.1/${WORST}`, '3.1', 9.8, 'critical'],
  [` cvss:3.0/${WORST.toLowerCase()}/ `, '3.0', 9.8, 'critical'],
  [`${WORST}/E:U/RL:O`, '3.1', 9.8, 'critical'],
  ['CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N', '3.1', 0, 'none'],
  ['(AV:N/AC:L/Au:N/C:C/I:C/A:C)', '2.0', 10, 'high'],
  ['CVSS2#AV:N/AC:M/Au:N/C:N/I:N/A:P', '2.0', 4.3, 'medium'],
  ['CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N/U:Amber', '4.0', 9.3, 'critical'],
])('scores %s', (vector, version, cvssScore, severity) => {
  expect(parseCvss(vector)).toMatchObject({ version, cvssScore, severity });
});

test.each(['', 'high', 'CVSS:3.1/AV:N/AC:L', `CVSS:3.1/${WORST}/ZZ:Q`, `CVSS:4.0/${WORST}`, `CVSS:5.0/${WORST}`])(
  'refuses "%s"',
  (vector) => {
    expect(parseCvss(vector)).toBeUndefined();
  },
);

test('base metrics come from version 3 alone', () => {
  expect(formatCvssVector(baseMetricsOf(`CVSS:3.0/${WORST}`))).toBe(`CVSS:3.1/${WORST}`);
  expect(baseMetricsOf('AV:N/AC:L/Au:N/C:C/I:C/A:C')).toBeUndefined();
});

test.each([
  [`CVSS 3.0 Base Score 9.8 (all impacts). CVSS Vector: (CVSS:3.0/${WORST}).`, { version: '3.0', cvssScore: 9.8 }],
  ['It has a CVSS v3.1 base score of 7.5.', { version: '3.1', cvssScore: 7.5, severity: 'high' }],
  ['CVSS v2 score: 10.0, and CVSS v3 score: 8.8', { version: undefined, cvssScore: 8.8 }],
  ['CVSS score 3.1: 9.8', { version: '3.1', cvssScore: 9.8 }],
  ['CVSS Score v3.1 9.8', { version: '3.1', cvssScore: 9.8 }],
  ['CVSS score 3.1.', { version: undefined, cvssScore: 3.1 }],
  ['CVSS score: 9.3 (v2)', { version: '2.0', severity: 'high' }],
  ['CVSS 3.1 score: 7,5', { version: '3.1', cvssScore: 7.5 }],
  ['Rated CVSS: 9.8.', { cvssScore: 9.8 }],
  ['(AV:N/AC:L/Au:N/C:C/I:C/A:C), and CVSS v3.1 base score 7.5', { version: '3.1', cvssScore: 7.5 }],
  ['CVSS score 10.0 (AV:N/AC:L/Au:N/C:C/I:C/A:C)', { version: '2.0', severity: 'high' }],
  ['CVSSv2 base score 9.3', { version: '2.0', severity: 'high' }],
])('finds the rating stated in "%s"', (description, expected) => {
  expect(statedRating(description)).toMatchObject(expected);
});

test.each([
  'Not yet scored under CVSS 3.1.',
  'See CVSS:3.1 and CVSS:3.1/AV:N.',
  'Version 7.5 has a high score.',
  'CVSS score 9.8 for one flaw, CVSS score 5.3 for the other.',
])('finds no rating in "%s"', (description) => {
  expect(statedRating(description)).toBeUndefined();
});
