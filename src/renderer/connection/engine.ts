import type { Desktop } from '../../api/desktop.ts';
import type { Engine } from '../../api/index.ts';
import { connectEngine } from '../../api/wire.ts';
import { socketEngine } from './socketEngine.ts';

export const { desktop } = window as { desktop?: Desktop };

export const engine: Engine = desktop ? connectEngine(desktop.port) : socketEngine();

/** Makes a call under a new ticket, and cancels it in the engine when the signal aborts. */
export async function withTicket<T>(signal: AbortSignal, call: (ticket: string) => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const ticket = crypto.randomUUID();
  // A refusal means that the engine has stopped, and the call with it.
  const cancel = (): void => void engine.call('calls.cancel', { ticket }).catch(() => {});
  signal.addEventListener('abort', cancel);
  return call(ticket).finally(() => signal.removeEventListener('abort', cancel));
}
