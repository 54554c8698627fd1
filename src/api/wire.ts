import { createBirpc } from 'birpc';
import { kindOf, messageOf, PrecedentError, type ErrorKind } from '../domain/errors.ts';
import type { CallInput, CallName, CallOutput } from './calls.ts';
import { createEventHub, type Engine } from './engine.ts';
import type { EngineEvent } from './events.ts';

/** Anything that carries JSON values in order: a child process's channel, Electron's IPC, a WebSocket. */
export interface Port {
  post: (message: unknown) => void;
  on: (listener: (message: unknown) => void) => void;
}

/** An error loses its class on the way, so it travels as a value. */
export type Outcome<T> = { value: T } | { error: { kind: ErrorKind; message: string } };

export async function toOutcome<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: { kind: kindOf(error), message: messageOf(error) } };
  }
}

export function fromOutcome<T>(outcome: Outcome<T>): T {
  if ('error' in outcome) throw new PrecedentError(outcome.error.kind, outcome.error.message);
  return outcome.value;
}

interface EngineSide {
  call: (name: CallName, input: CallInput<CallName>) => Promise<Outcome<unknown>>;
}

interface HostSide {
  event: (event: EngineEvent) => void;
}

const NO_TIMEOUT = -1;

/** Answers the calls that arrive on a port, and sends it the events. Returns the function that stops. */
export function serveEngine(engine: Engine, port: Port): () => void {
  const host = createBirpc<HostSide, EngineSide>(
    { call: (name, input) => toOutcome(() => engine.call(name, input)) },
    { ...port, eventNames: ['event'] },
  );
  const stopListening = engine.onEvent((event) => void host.event(event));
  return () => {
    stopListening();
    host.$close();
  };
}

/** The engine at the other end of a port. `disconnect` fails the calls that still wait, with the reason given. */
export function connectEngine(port: Port): Engine & { disconnect: (reason: string) => void } {
  const { emit, onEvent } = createEventHub();
  const engine = createBirpc<EngineSide, HostSide>({ event: emit }, { ...port, timeout: NO_TIMEOUT });
  return {
    call: async (name, input) => fromOutcome(await engine.call(name, input)) as CallOutput<typeof name>,
    onEvent,
    disconnect: (reason) => engine.$close(new PrecedentError('failed', reason)),
  };
}
