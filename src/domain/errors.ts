/**
 * - `input`: the user can fix it by giving something else.
 * - `cancelled`: the user asked for it.
 * - `failed`: a part of the product, a model or the machine let the user down.
 */
export type ErrorKind = 'input' | 'cancelled' | 'failed';

/** An error whose message is written for the user. */
export class PrecedentError extends Error {
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = 'PrecedentError';
    this.kind = kind;
  }
}

export const inputError = (message: string): PrecedentError => new PrecedentError('input', message);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function kindOf(error: unknown): ErrorKind {
  if (error instanceof PrecedentError) return error.kind;
  return error instanceof Error && error.name === 'AbortError' ? 'cancelled' : 'failed';
}
