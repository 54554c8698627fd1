import { calls } from '../api/calls.ts';
import type { CallName, Engine } from '../api/index.ts';
import { inputError, PrecedentError } from '../domain/errors.ts';
import type { Handlers } from './platform/index.ts';

export type FeatureHandlers = Handlers<Exclude<CallName, 'calls.cancel'>>;

export interface Dispatcher {
  call: Engine['call'];
  /** Cancels the calls in progress and waits for them. */
  close: () => Promise<void>;
}

/** The one door to the engine. Nothing from a host is trusted: each call is validated here, once. */
export function createDispatcher(features: FeatureHandlers): Dispatcher {
  const running = new Set<{ ticket?: unknown; controller: AbortController; ended: Promise<unknown> }>();
  const cancel = ({ controller }: { controller: AbortController }): void =>
    controller.abort(new PrecedentError('cancelled', 'Cancelled.'));
  const handlers: Handlers = {
    ...features,
    'calls.cancel': ({ ticket }) => [...running].filter((call) => call.ticket === ticket).forEach(cancel),
  };

  async function call(name: CallName, input: unknown): Promise<unknown> {
    if (!Object.hasOwn(calls, name)) throw inputError(`The engine has no call named ${name}.`);
    const parsed = calls[name].input.safeParse(input);
    if (!parsed.success) {
      throw inputError(
        parsed.error.issues
          .slice(0, 3)
          .map(({ path, message }) => `${path.join('.') || name}: ${message}.`)
          .join(' '),
      );
    }
    const controller = new AbortController();
    const result = Promise.resolve(handlers[name](parsed.data as never, controller.signal));
    const ticket = name !== 'calls.cancel' && 'ticket' in parsed.data ? parsed.data.ticket : undefined;
    const entry = { ticket, controller, ended: result.catch(() => {}) };
    running.add(entry);
    return result.finally(() => running.delete(entry));
  }

  return {
    call: call as Engine['call'],
    async close() {
      running.forEach(cancel);
      await Promise.all([...running].map(({ ended }) => ended));
    },
  };
}
