export type ReportProgress = (step: string, done: number, total: number) => void;

/** CPU-bound work that a worker thread can do. worker.ts lists every task; input and output are cloned. */
export interface Task<Input, Output> {
  name: string;
  run: (input: Input, report: ReportProgress) => Output | Promise<Output>;
}

export const defineTask = <Input, Output>(name: string, run: Task<Input, Output>['run']): Task<Input, Output> => ({
  name,
  run,
});
