import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { createInference } from '../../src/engine/inference/index.ts';
import { openModelRig } from '../support/modelRig.ts';

const entry = fileURLToPath(new URL('../support/standInBackends.js', import.meta.url));

async function open() {
  const { inference, workspace, folder } = await openModelRig(entry);
  /** Answers with the backend that it ran on. */
  const ask = async (name: string, onText?: (text: string) => void): Promise<string> => {
    const model = { name, path: join(folder, name) };
    return (await inference.generate(model, { system: '', parts: [] }, { maxTokens: 1, onText })).reply;
  };
  return { inference, workspace, ask };
}

test('steps down past backends that cannot start, and says why', async () => {
  const { inference } = await open();
  vi.stubEnv('ABORTS_AT_START', 'cuda');
  vi.stubEnv('HAS_NO_DEVICE', 'vulkan');
  expect(await inference.status()).toEqual({
    backend: 'cpu',
    rejected: [
      { backend: 'cuda', reason: 'The inference process crashed (SIGABRT): cuda error: unsupported toolchain' },
      { backend: 'vulkan', reason: 'No device.' },
    ],
  });
});

test('answers on the next backend when one aborts, and remembers that until a reset', async () => {
  const { inference, workspace, ask } = await open();
  expect(await ask('cuda')).toBe('vulkan');
  await inference.close();

  const later = createInference({ workspace, entry });
  expect(await later.status()).toMatchObject({ backend: 'vulkan', rejected: [{ backend: 'cuda' }] });
  expect(await later.reset()).toEqual({ backend: 'cuda', rejected: [] });
  await later.close();
});

test.each([
  ['a model that crashes every backend', 'cuda vulkan cpu', /crashed \(SIGABRT\): cpu error/],
  ['a kill from outside', 'killed', /killed \(SIGKILL\)/],
])('keeps the fastest backend after %s', async (_, model, message) => {
  const { inference, ask } = await open();
  await expect(ask(model)).rejects.toThrow(message);
  expect(await inference.status()).toEqual({ backend: 'cuda', rejected: [] });
});

test('keeps the fastest backend after a crash that does not come again', async () => {
  const { inference, ask } = await open();
  expect(await ask('once')).toBe('cuda');
  expect((await inference.status()).rejected).toEqual([]);
});

test('never streams a reply twice', async () => {
  const { ask } = await open();
  const onText = vi.fn();
  await expect(ask('cuda', onText)).rejects.toThrow('SIGABRT');
  expect(onText).toHaveBeenCalledOnce();
});
