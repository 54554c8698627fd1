import { fork, type Serializable } from 'node:child_process';
import { createBirpc, type BirpcReturn } from 'birpc';
import { PrecedentError } from '../../domain/errors.ts';
import type { EngineSide, ProcessSide } from './protocol.ts';

const LOG_CHARACTERS = 4000;
const LOG_LINES = 3;
const FAULT_SIGNALS = ['SIGABRT', 'SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

/** Windows has no signals: `abort` ends with status 3 or 134, and an exception with its NTSTATUS. */
const isFaultStatus = (code: number): boolean => code === 3 || code === 134 || code >= 0xc0000000;

export class ProcessStopped extends PrecedentError {
  /** Whether it crashed by itself, and was not ended from outside. */
  readonly isFault: boolean;

  constructor(message: string, isFault = false) {
    super('failed', message);
    this.isFault = isFault;
  }
}

function explainStop(code: number | null, signal: string | null, log: string): ProcessStopped {
  const isFault = signal ? FAULT_SIGNALS.includes(signal) : isFaultStatus(code ?? 0);
  if (signal && !isFault) {
    const hint = signal === 'SIGKILL' ? ', by another program or by the system for lack of memory' : '';
    return new ProcessStopped(`The inference process was killed (${signal})${hint}. The next request starts another.`);
  }
  const lastWords = log
    .trim()
    .split(/\s*\n\s*/)
    .slice(-LOG_LINES)
    .join(' | ');
  const cause = `${isFault ? 'crashed' : 'stopped'} (${signal ?? `exit status ${code}`})`;
  return new ProcessStopped(`The inference process ${cause}${lastWords ? `: ${lastWords}` : '.'}`, isFault);
}

export interface Child {
  /** Calls reject with `ProcessStopped` when the process ends. */
  remote: BirpcReturn<ProcessSide, EngineSide>;
  hasStopped: () => boolean;
  stop: () => Promise<void>;
}

export function spawnChild(entry: string, listeners: EngineSide): Child {
  const child = fork(entry, {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // Out of the terminal's process group, so that Ctrl-C cancels through the engine and is not taken for a failure.
    detached: process.platform !== 'win32',
    // Otherwise an abort starts a debugger, whose backtrace buries the cause.
    env: { ...process.env, GGML_NO_BACKTRACE: '1' },
  });
  const remote = createBirpc<ProcessSide, EngineSide>(listeners, {
    // A failed send means that the child is gone, which its end reports.
    post: (message) => void child.send(message as Serializable, () => {}),
    on: (listener) => void child.on('message', listener),
    eventNames: ['cancel'],
    timeout: -1,
  });
  let log = '';
  let reason: ProcessStopped | undefined;
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-LOG_CHARACTERS)));
  const ended = new Promise<ProcessStopped>((resolve) => {
    child.on('error', (error) => resolve(new ProcessStopped(`The inference process failed: ${error.message}.`)));
    child.once('close', (code, signal) => resolve(explainStop(code, signal, log)));
  }).then((found) => remote.$close((reason ??= found)));
  return {
    remote,
    hasStopped: () => reason !== undefined || !child.connected,
    stop() {
      reason ??= new ProcessStopped('The inference process was stopped before it answered.');
      // It holds nothing to save, and a polite exit would wait for llama.cpp's batch.
      child.kill('SIGKILL');
      return ended;
    },
  };
}
