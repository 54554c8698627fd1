export { forEachBatch, mapInOrder } from './batches.ts';
export { Compute, type TaskMessage } from './compute.ts';
export { defineTask, type ReportProgress, type Task } from './task.ts';
