let last: Promise<unknown> = Promise.resolve();

/** Runs notes, verdicts and undos one after another, in the order of the keys that asked for them. */
export function inOrder<T>(write: () => Promise<T>): Promise<T> {
  const result = last.then(write);
  last = result.catch(() => {});
  return result;
}

export const writesSettled = (): Promise<unknown> => last;
