export { Jobs, type JobContext } from './jobs.ts';
export { dropLapsedLeases } from './leases.ts';
