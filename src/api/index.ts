// Types only, so that a host loads no schema. The engine validates every call, with calls.ts.
export type * from './assessment.ts';
export type * from './calls.ts';
export type * from './cases.ts';
export type * from './engine.ts';
export type * from './events.ts';
export type * from './models.ts';
