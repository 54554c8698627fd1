import type { CallInput, CallName, CallOutput } from './calls.ts';
import type { EngineEvent } from './events.ts';

/** The engine as a host sees it, wherever it runs. A call rejects with a `PrecedentError`. */
export interface Engine {
  call: <Name extends CallName>(name: Name, input: CallInput<Name>) => Promise<CallOutput<Name>>;
  /** Returns the function that stops listening. */
  onEvent: (listener: (event: EngineEvent) => void) => () => void;
}

export interface OwnedEngine extends Engine {
  /** Cancels the jobs, waits for them to stop, and releases the workspace. */
  close: () => Promise<void>;
}

export function createEventHub(): { emit: (event: EngineEvent) => void; onEvent: Engine['onEvent'] } {
  const listeners = new Set<(event: EngineEvent) => void>();
  return {
    emit: (event) => listeners.forEach((listener) => listener(event)),
    onEvent(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
