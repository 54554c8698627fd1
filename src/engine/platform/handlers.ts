import type { CallInput, CallName, CallOutput } from '../../api/index.ts';

/** What a folder of the engine contributes to the API. Input is already validated; `signal` is the call's own. */
export type Handlers<Names extends CallName = CallName> = {
  [Name in Names]: (input: CallInput<Name>, signal: AbortSignal) => CallOutput<Name> | Promise<CallOutput<Name>>;
};
