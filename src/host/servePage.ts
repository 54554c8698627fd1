import type { Engine } from '../api/index.ts';
import { serveEngine, type Port } from '../api/wire.ts';

const fieldsOf = (value: unknown): Record<string, unknown> => (typeof value === 'object' ? { ...value } : {});

/** birpc trusts the envelope of a message, and throws out of reach on a malformed one. */
function isCall(message: unknown): boolean {
  const { t: type, m: method, i: id, a: parameters } = fieldsOf(message);
  return type === 'q' && method === 'call' && typeof id === 'string' && Array.isArray(parameters);
}

/**
 * Connects one load of the page to the engine. Returns the function to call when that page is gone, which cancels
 * the answers that it was waiting for. Its jobs go on, and the next page sees them.
 */
export function servePage(engine: Engine, port: Port): () => void {
  const tickets = new Set<string>();
  const call: Engine['call'] = async (name, input) => {
    const { ticket } = fieldsOf(input);
    if (name === 'calls.cancel' || typeof ticket !== 'string') return engine.call(name, input);
    tickets.add(ticket);
    return engine.call(name, input).finally(() => tickets.delete(ticket));
  };
  const stop = serveEngine(
    { call, onEvent: engine.onEvent },
    { post: port.post, on: (listener) => port.on((message) => isCall(message) && listener(message)) },
  );
  return () => {
    stop();
    // A refusal means that the engine has stopped, and the answer with it.
    for (const ticket of tickets) engine.call('calls.cancel', { ticket }).catch(() => {});
  };
}
