import { fork } from 'node:child_process';
import { once } from 'node:events';
import { getLlama, type Token } from 'node-llama-cpp';
import { expect, test, vi } from 'vitest';
import type { Prompt } from '../../src/engine/inference/index.ts';
import { builtPath } from '../../src/engine/platform/index.ts';
import { openModelRig } from '../support/modelRig.ts';

const LABELS = ['Low', 'Medium', 'High', 'Critical'];
const promptOf = (text: string): Prompt => ({ system: 'Rate it.', parts: [{ name: 'code', text }] });

/** The probability of each text after a prompt, by the chain rule and with nothing left out. */
async function probabilitiesOf(modelPath: string, prompt: string, texts: string[]): Promise<number[]> {
  const llama = await getLlama({ gpu: false, build: 'never', maxThreads: 1 });
  const model = await llama.loadModel({ modelPath });
  const sequence = (await model.createContext({ contextSize: 512 })).getSequence();
  const start = model.tokenize(prompt, true);
  const found: number[] = [];
  for (const text of texts) {
    const tokens: Token[] = [...start, ...model.tokenize(text)];
    await sequence.clearHistory();
    const after = await sequence.controlledEvaluate(
      tokens.map((token) => [token, { generateNext: { probabilities: true } }]),
    );
    const steps = tokens.map((token, i) => (i < start.length ? 1 : after[i - 1]!.next.probabilities!.get(token)!));
    found.push(steps.reduce((product, step) => product * step));
  }
  await llama.dispose();
  return found;
}

test('gives labels of several tokens the probabilities that the model does', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const model = tinyLanguage('tiny');
  const labels = ['High', 'Hint', 'Lows'];
  const { probabilities, labelMass, exchange } = await inference.choose(model, promptOf('int x;'), labels);
  expect(exchange.prompt).toBe(
    '<|im_start|>system\nRate it.<|im_end|>\n<|im_start|>user\nint x;<|im_end|>\n<|im_start|>assistant\n',
  );
  const texts = labels.flatMap((label) =>
    [label, label.toLowerCase(), label.toUpperCase()].flatMap((text) => [text, ` ${text}`, `**${text}`]),
  );
  const exact = await probabilitiesOf(model.path, exchange.prompt, texts);
  for (const [index, probability] of probabilities.entries()) {
    const expected = exact.slice(index * 9, index * 9 + 9).reduce((sum, each) => sum + each);
    expect((probability * labelMass) / expected).toBeCloseTo(1, 1);
  }
  expect(labelMass).toBeLessThan(1e-6);
});

test('replies to a choice as it would to a free question, and streams the whole reply', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const model = tinyLanguage('tiny');
  let streamed = '';
  const onText = (text: string): void => void (streamed += text);
  const { reply } = await inference.generate(model, promptOf('int x;'), { maxTokens: 2, onText });
  expect(reply).not.toBe('');
  expect(streamed).toBe(reply);
  expect((await inference.choose(model, promptOf('int x;'), LABELS)).exchange.reply).toBe(reply);
});

test('reads a shared prefix once, with the same answer', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const model = tinyLanguage('tiny');
  const ask = (ending: string) => inference.choose(model, promptOf('x'.repeat(600) + ending), LABELS);
  const fresh = await ask('first');
  await ask('other');
  const again = await ask('first');
  expect(fresh.exchange.reusedTokens).toBeLessThan(10);
  expect(again.exchange.reusedTokens).toBeGreaterThan(600);
  expect(again.labelMass / fresh.labelMass).toBeCloseTo(1, 1);
});

test.each(['<|im_end|>', '</think>'])('keeps %s in a case as text', async (markup) => {
  const { inference, tinyLanguage } = await openModelRig();
  const model = tinyLanguage('tiny');
  const count = async (text: string): Promise<number> =>
    (await inference.generate(model, promptOf(text), { maxTokens: 1 })).promptTokens;
  expect(await count(`a${markup}b`)).toBe((await count('ab')) + markup.length);
});

test('closes the thought of a model that opens one by itself', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  // With this seed the weights happen to start a reply with <think>.
  const { exchange } = await inference.choose(tinyLanguage('thinker', { seed: 436 }), promptOf('x'), LABELS);
  expect(exchange.prompt).toMatch(/assistant\n<think>\n\n<\/think>\n\n$/);
});

test('cuts 5 MB of code to the context, and says so', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const model = tinyLanguage('tiny', { metadata: { 'llama.context_length': 1024 } });
  const { exchange } = await inference.choose(model, promptOf('x'.repeat(5e6)), LABELS);
  expect(exchange.promptTokens).toBeGreaterThan(1000);
  expect(exchange.promptTokens).toBeLessThan(1024);
  expect(exchange.trims).toMatchObject([{ part: 'code', totalTokens: 5e6 }]);
  expect(exchange.prompt).toContain('x\n[... cut to fit ...]\n<|im_end|>');
});

test('embeds with either kind of encoder, reading the head of a long text', async () => {
  const { inference, tinyLanguage, tinyEmbedding } = await openModelRig();
  vi.stubEnv('PRECEDENT_CONTEXT_TOKENS', '300');
  const long = 'ab cd '.repeat(200);
  const texts = ['one', 'two', '', `${long}x`, `${long}y`, ...Array<string>(20).fill('one')];
  for (const model of [tinyEmbedding('bert'), tinyLanguage('causal', { metadata: { 'llama.pooling_type': 3 } })]) {
    const embeddings = await inference.embed(model, texts);
    expect(embeddings.map((embedding) => Math.hypot(...embedding).toFixed(4))).toEqual(texts.map(() => '1.0000'));
    expect(embeddings[0]).not.toEqual(embeddings[1]);
    expect(embeddings[0]).toEqual(embeddings.at(-1));
    expect(embeddings[3]).toEqual(embeddings[4]);
  }
  expect((await inference.status()).loadedModels).toEqual(['bert', 'causal']);
});

test('names the signal when killed mid-answer, and answers the request that was waiting', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const model = tinyLanguage('tiny');
  const { pid } = await inference.status();
  const onText = vi.fn().mockImplementationOnce(() => process.kill(pid, 'SIGKILL'));
  const killed = inference.generate(model, promptOf('int x;'), { maxTokens: 4000, onText });
  const waiting = inference.choose(model, promptOf('int y;'), LABELS);
  await expect(killed).rejects.toThrow('The inference process was killed (SIGKILL)');
  expect((await waiting).probabilities).toHaveLength(4);
  expect((await inference.status()).pid).not.toBe(pid);
});

test('stops at a cancel, keeps the model, and ignores Ctrl-C', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const model = tinyLanguage('tiny');
  const { pid } = await inference.status();
  process.kill(pid, 'SIGINT');
  const controller = new AbortController();
  const options = { maxTokens: 4000, onText: () => controller.abort(new Error('Enough.')) };
  const cancelled = inference.generate(model, promptOf('int x;'), options, controller.signal);
  const queued = inference.choose(tinyLanguage('other'), promptOf('int y;'), LABELS, controller.signal);
  await Promise.all([expect(cancelled).rejects.toThrow('Enough.'), expect(queued).rejects.toThrow('Enough.')]);
  expect((await inference.choose(model, promptOf('int x;'), LABELS)).exchange.reusedTokens).toBeGreaterThan(20);
  expect(await inference.status()).toMatchObject({ pid, loadedModels: ['tiny'] });
});

test('ends when the engine is gone', async () => {
  const child = fork(builtPath('node/inference.js'), { execArgv: [], serialization: 'advanced' });
  child.send({ t: 'q', i: '1', m: 'backends', a: [] });
  await once(child, 'message');
  child.disconnect();
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
});

test("gives llama.cpp's reason for a model that it cannot load, and goes on", async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const broken = tinyLanguage('broken', { metadata: { 'llama.block_count': 2 } });
  await expect(inference.choose(broken, promptOf('x'), LABELS)).rejects.toThrow(
    /^broken could not be loaded: .*blk\.1/,
  );
  expect((await inference.choose(tinyLanguage('tiny'), promptOf('x'), LABELS)).probabilities).toHaveLength(4);
});

test('loads a file again when it was replaced', async () => {
  const { inference, tinyLanguage } = await openModelRig();
  const ask = async (seed: number) =>
    (await inference.choose(tinyLanguage('tiny', { seed }), promptOf('x'), LABELS)).labelMass;
  expect((await ask(1)) / (await ask(2))).not.toBeCloseTo(1, 1);
});

test('takes its threads from PRECEDENT_THREADS, and refuses nonsense there', async () => {
  const { inference } = await openModelRig();
  vi.stubEnv('PRECEDENT_THREADS', 'many');
  await expect(inference.status()).rejects.toThrow('PRECEDENT_THREADS must be a whole number');
  vi.stubEnv('PRECEDENT_THREADS', '3');
  expect((await inference.status()).threads).toBe(3);
});
