export { assessHandlers } from './handlers.ts';
