import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeCases, unrated } from '../support/cases.ts';
import { writeTinyLanguageModel } from '../support/tinyGguf.ts';
import { openEngine, scratchFolder } from '../support/workbench.ts';

const history = makeCases(60);
const [query] = makeCases(1, 9);

async function withModel() {
  const opened = await openEngine();
  await opened.importFile(history, 'past');
  const model = join(scratchFolder(), 'tiny.gguf');
  writeTinyLanguageModel(model);
  return { ...opened, options: { method: 'sva-icl', model } };
}

test('the prompt shows the four closest by code, the most similar last, and nothing of the answer', async () => {
  const { assess, options } = await withModel();
  // The code is of the first weakness and the description of the second: the candidates must follow the code.
  const description = history[1].description;
  const [{ precedents, exchange, probabilities }] = await assess(
    [{ ...query, description, fixedCode: 'THE_FIX' }],
    options,
  );
  expect(precedents.map(({ severity }) => severity)).toEqual(Array(4).fill('critical'));
  for (const { similarity, parts } of precedents) {
    expect(similarity).toBeCloseTo(0.7 * (0.4 * parts.syntactic + 0.6 * parts.lexical) + 0.3 * parts.text);
  }
  const demos = precedents.toReversed().map(({ id }, i) => {
    const past = history.find((record) => record.id === id);
    return `Demo ${i + 1}:\n[Input]:\nCode:\n${past.code}\nDescription:\n${past.description}\n[Output]: Critical\n\n`;
  });
  expect(exchange.prompt).toContain(
    `${demos.join('')}Test 1:\n[Input]:\nCode:\n${query.code}\nDescription:\n${description}\n[Output]:`,
  );
  expect(exchange.prompt).not.toContain('THE_FIX');
  expect(Object.values(probabilities).reduce((a, b) => a + b)).toBeCloseTo(1);
});

test('code that does not fit is trimmed, and the answer says so', async () => {
  const { assess, options } = await withModel();
  const [{ exchange, notices }] = await assess([{ ...query, code: query.code.repeat(2000) }], options);
  expect(exchange.trims.map(({ part }) => part)).toEqual(['the code of the case']);
  expect(notices).toContainEqual(expect.stringContaining('the code of the case was cut'));
});

test('a stored case is put to the model once, and its rationale streams', async () => {
  const { importFile, rows, call, events, options } = await withModel();
  await importFile([unrated(query)], 'queue');
  const [{ key }] = await rows('queue');
  const first = await call('assess.case', { key, options });
  expect(await call('assess.case', { key, options })).toEqual(first);

  const { prompt, reply } = await call('assess.rationale', { key, options, ticket: 'why' });
  expect(prompt).toMatch(/Past case \[3\][^]*Past case \[1\][^]*New case/);
  expect(
    events
      .filter(({ ticket }) => ticket === 'why')
      .map(({ text }) => text)
      .join(''),
  ).toBe(reply);
});

test('without a model, it says so before any case', async () => {
  const { assess } = await openEngine();
  await expect(assess([query], { method: 'sva-icl' })).rejects.toThrow(/needs a language model/);
});
