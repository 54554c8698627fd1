import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDate } from '../../src/engine/datasets/date.ts';
import { parseRecord } from '../../src/engine/datasets/record.ts';

test('a record as people type it reads as the clean one does', () => {
  const clean = {
    id: '7',
    description: 'Overflow.',
    language: 'cpp',
    cve: 'CVE-2020-1',
    cwe: ['CWE-787', 'CWE-20'],
    published: '2020-03-25',
    cvssScore: 7.5,
    severity: 'HIGH',
    vulnerable: true,
  };
  const typed = {
    ID: 7,
    Description: 'Overflow.',
    Language: 'C++',
    CVE: ' cve-2020-1',
    cwe: '787; cwe-20',
    Published: '25/03/2020',
    'CVSS Score': '7,5',
    severity: ' high ',
    vulnerable: 'Yes',
    project: 'N/A',
    code: '',
    fixed_code: null,
  };
  expect(parseRecord(typed)).toEqual(parseRecord(clean));
  expect(parseRecord(clean).record.rating).toEqual({ severity: 'high', cvssScore: 7.5 });
});

test('a rating is completed from its vector, and unknown fields are kept', () => {
  const { record } = parseRecord({
    code: 'x',
    cvssVector: 'AV:L/AC:L/PR:L/UI:N/S:U/C:N/I:N/A:H',
    team: { name: 'kernel' },
  });
  expect(record.rating).toEqual({
    severity: 'medium',
    cvssScore: 5.5,
    cvssVector: 'CVSS:3.1/AV:L/AC:L/PR:L/UI:N/S:U/C:N/I:N/A:H',
  });
  expect(record.extra).toEqual({ team: { name: 'kernel' } });
});

test('the subject that a method sees has no label and no fix', () => {
  const { record } = parseRecord({
    id: 'a',
    code: 'x',
    fixedCode: 'y',
    severity: 'LOW',
    cvssScore: 2,
    vulnerable: true,
    verdict: 'low',
  });
  expect(record.subject).toEqual({ id: 'a', code: 'x' });
});

test.each([
  [{ id: 'a' }, /neither code nor a description/],
  [{ code: 'x', severity: 'urgent' }, /severity "urgent" is not None, Low/],
  [{ code: 'x', cvssScore: 11 }, /cvssScore "11" is not a score/],
  [{ code: 'x', cvssVector: 'AV:N' }, /not a whole CVSS vector/],
  [{ code: 'x', published: '01/02/2024' }, /YYYY-MM-DD/],
  [{ code: 'x', id: 2 ** 60 }, /^id /],
  [{ code: 5 }, /code must be text/],
  [{ code: 'é'.repeat(2_500_001) }, /code is over the limit of 5 MB/],
  [{ description: 'x'.repeat(1_000_001) }, /description is over the limit of 1 MB/],
])('a bad record names its fault (%#)', (raw, problem) => {
  expect(parseRecord(raw).problem).toMatch(problem);
});

test.each([
  '2024-03-15T23:30:00-08:00',
  '2024/3/15',
  '20240315',
  '03/15/2024',
  '15.03.2024',
  '15 Mar 2024',
  'March 15, 2024 10:30',
])('reads the date %s', (text) => {
  expect(parseDate(text)).toBe('2024-03-15');
});

test('any JSON gives a case or a problem', () => {
  const field = fc.constantFrom(
    'id',
    'code',
    'description',
    'cwe',
    'lines',
    'severity',
    'cvssVector',
    'published',
    '__proto__',
  );
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue())), (raw) => {
      const { record, problem } = parseRecord(raw);
      expect(record?.subject.id ?? problem).toMatch(/\S/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
