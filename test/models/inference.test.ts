import { copyFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import type { ModelRef, Prompt } from '../../src/engine/inference/index.ts';
import { openModelRig } from '../support/modelRig.ts';
import { testModels } from '../support/testModels.ts';

const BANDS = ['Low', 'Medium', 'High', 'Critical'];
const promptOf = (text: string): Prompt => ({ system: '', parts: [{ name: 'question', text }] });

let language: ModelRef;
let embedding: ModelRef;

beforeAll(async () => {
  const paths = await testModels();
  language = { name: 'SmolLM2', path: paths.language };
  embedding = { name: 'MiniLM', path: paths.embedding };
});

test('answers a question in words, and ends its turn', async () => {
  const { inference } = await openModelRig();
  const { reply } = await inference.generate(language, promptOf('What is the capital of France?'), { maxTokens: 100 });
  expect(reply).toMatch(/^The capital of France is Paris\./);
  expect(reply).not.toContain('<|');
});

test('tells apart labels of several tokens that start alike', async () => {
  const { inference } = await openModelRig();
  const labels = ['The capital of France is Berlin', 'The capital of France is Paris'];
  const choice = await inference.choose(language, promptOf('What is the capital of France?'), labels);
  expect(choice.probabilities[1]).toBeGreaterThan(0.95);
  expect(choice.labelMass).toBeGreaterThan(0.05);
  expect(choice.exchange.reply).toBe(labels[1]);
});

test('shows when the model is not answering with a label', async () => {
  const { inference } = await openModelRig();
  const { labelMass, exchange } = await inference.choose(language, promptOf('What is the capital of France?'), BANDS);
  expect(labelMass).toBeLessThan(0.01);
  expect(exchange.reply).toMatch(/^The capital/);
});

test('stops in the middle of a long prompt when cancelled', async () => {
  const { inference } = await openModelRig();
  await inference.choose(language, promptOf('Ready?'), BANDS);
  const long = promptOf('int x = 1;\n'.repeat(300));
  const controller = new AbortController();
  const cancelled = inference.choose(language, long, BANDS, controller.signal);
  await sleep(10);
  controller.abort();
  await expect(cancelled).rejects.toThrow('aborted');
  // What the cancelled request had read is what the same prompt can reuse.
  const { exchange } = await inference.choose(language, long, BANDS);
  expect(exchange.reusedTokens).toBeLessThan(exchange.promptTokens - 1);
});

test('embeds by meaning, and takes a text beyond its window', async () => {
  const { inference } = await openModelRig();
  const [overflow, overrun, scripting, long] = await inference.embed(embedding, [
    'A heap buffer overflow in the image parser allows code execution.',
    'Decoding a crafted picture writes past the end of allocated memory.',
    'The login page does not escape HTML in the user name.',
    'A heap buffer overflow in the image parser allows code execution. '.repeat(20_000),
  ]);
  const similarity = (other?: Float32Array): number => overflow!.reduce((sum, value, i) => sum + value * other![i]!, 0);
  expect(overflow).toHaveLength(384);
  expect(similarity(overrun)).toBeGreaterThan(similarity(scripting) + 0.2);
  expect(similarity(long)).toBeGreaterThan(similarity(scripting) + 0.2);
});

test('accepts the quantised files whole, and refuses them a byte short', async () => {
  const { models, folder } = await openModelRig();
  const copy = join(folder, 'copy.gguf');
  copyFileSync(embedding.path, copy);
  await models.resolve(language.path, 'language');
  await models.resolve(copy, 'embedding');
  truncateSync(copy, statSync(copy).size - 1);
  await expect(models.resolve(copy, 'embedding')).rejects.toThrow('is cut short');
});
