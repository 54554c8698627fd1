// Stands in for the inference process on a machine with a GPU. A model's name says where it crashes.
import { existsSync, writeFileSync, writeSync } from 'node:fs';
import { createBirpc } from 'birpc';

let backend;

function end(signal) {
  writeSync(2, `${backend} error: unsupported toolchain\n`);
  process.kill(process.pid, signal);
  return new Promise(() => {});
}

function answer({ name, path }) {
  if (name === 'killed') return end('SIGKILL');
  if (name === 'once' && !existsSync(path)) return (writeFileSync(path, ''), end('SIGSEGV'));
  if (name.split(' ').includes(backend)) return end('SIGABRT');
  return { value: { reply: backend } };
}

const engine = createBirpc(
  {
    backends: () => ({ value: ['cuda', 'vulkan', 'cpu'] }),
    start(wanted) {
      backend = wanted;
      if (process.env.ABORTS_AT_START === backend) return end('SIGABRT');
      if (process.env.HAS_NO_DEVICE === backend) return { error: { kind: 'failed', message: 'No device.' } };
      return { value: undefined };
    },
    status: () => ({ value: { backend } }),
    async generate(model) {
      await engine.text('first words');
      return answer(model);
    },
  },
  { post: (message) => process.send(message), on: (listener) => process.on('message', listener) },
);
