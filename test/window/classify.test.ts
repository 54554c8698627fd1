import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { asCaseLines, isCode } from '../../src/renderer/intake/classify.ts';
import { parseJsonLines } from '../support/testData.ts';

const samples = parseJsonLines(readFileSync('resources/samples.jsonl', 'utf8'));

test('tells the code of every sample from its description', () => {
  expect(samples.filter(({ code, description }) => (code && !isCode(code)) || isCode(description ?? ''))).toEqual([]);
});

test('takes Python as code, and prose that quotes a line of C as a description', () => {
  expect(isCode('def load(path):\n    data = open(path).read()\n    return pickle.loads(data)\n')).toBe(true);
  expect(
    isCode(
      'The length comes from the packet and is never checked in\n  memcpy(a, b, n);\nso the stack is overwritten.',
    ),
  ).toBe(false);
});

test('takes a case as JSON however it is laid out, and no other JSON', () => {
  expect(asCaseLines('{\n  "code": "x;"\n}')).toBe('{"code":"x;"}');
  expect(asCaseLines('{"name": "left-pad"}')).toBeUndefined();
});
