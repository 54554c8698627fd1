import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { calls } from '../../src/api/calls.ts';
import { createEngine } from '../../src/engine/engine.ts';
import { toJsonLines } from './cases.ts';

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'precedent-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes records as JSON Lines, or any other content as it is. */
export function scratchFile(content, name = 'cases.jsonl') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, Array.isArray(content) ? toJsonLines(content) : content);
  return path;
}

/** A real engine in this process, closed with the test. Every result is checked against the API's schema. */
export async function openEngine({ workspace = scratchFolder(), mode = 'command', author = 'ada' } = {}) {
  vi.stubEnv('PRECEDENT_AUTHOR', author);
  const engine = await createEngine({ workspace, mode });
  let closing;
  const close = () => (closing ??= engine.close());
  onTestFinished(close);
  const events = [];
  engine.onEvent((event) => events.push(event));
  const call = async (name, input = {}) => calls[name].output.parse(await engine.call(name, input));

  const rows = async (dataset, query = {}) =>
    call('queue.rows', {
      keys: (await call('queue.keys', { dataset, show: 'all', order: 'added', ...query })).slice(0, 500),
    });

  return {
    workspace,
    engine,
    events,
    call,
    close,
    rows,
    importFile: (content, dataset, more = {}) =>
      call('datasets.import', { inputs: [{ path: scratchFile(content) }], dataset, ...more }),
    rate: (key, severity, note = '') => call('verdicts.give', { key, verdict: { kind: 'rating', severity }, note }),
    /** The answers to cases that are not stored, by `neighbours` unless told otherwise. */
    assess: async (records, options = {}) => {
      const ticket = randomUUID();
      await call('assess.inputs', {
        inputs: [{ path: scratchFile(records) }],
        options: { method: 'neighbours', ...options },
        ticket,
      });
      return events.filter((event) => event.ticket === ticket).map(({ answer }) => answer.assessment ?? answer);
    },
  };
}

/** Starts the built command line. */
export function startCli(workspace, args, options = {}) {
  const child = spawn(process.execPath, [resolve('out/node/cli.js'), ...args, '--workspace', workspace], options);
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [status]]) => ({
      status,
      stdout,
      stderr,
      get lines() {
        return stdout
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line));
      },
    }),
  );
  return { child, ended };
}

export function runCli(workspace, args, input) {
  const { child, ended } = startCli(workspace, args);
  child.stdin.end(input);
  return ended;
}
