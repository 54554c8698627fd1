export { currentCase, type StoredCase } from './currentCase.ts';
export { triageHandlers } from './handlers.ts';
export { queueKeys, suggestingMethod } from './queue.ts';
