/** Works through items in batches, several at a time. After a failure it starts no more, and waits for the rest. */
export async function forEachBatch<Item>(
  items: readonly Item[],
  { size, concurrency }: { size: number; concurrency: number },
  work: (batch: Item[], offset: number) => Promise<void>,
): Promise<void> {
  let next = 0;
  const failures: unknown[] = [];
  async function lane(): Promise<void> {
    while (next < items.length && failures.length === 0) {
      const offset = next;
      next += size;
      await work(items.slice(offset, next), offset).catch((error: unknown) => failures.push(error));
    }
  }
  await Promise.all(Array.from({ length: concurrency }, lane));
  if (failures.length > 0) throw failures[0];
}

/** Works on several items at a time, and hands on each result in order as soon as it is there. */
export async function mapInOrder<Item, Result>(
  items: AsyncIterable<Item>,
  concurrency: number,
  work: (item: Item) => Promise<Result>,
  onResult: (result: Result) => void,
): Promise<void> {
  const running: Promise<void>[] = [];
  let latest = Promise.resolve();
  try {
    for await (const item of items) {
      latest = Promise.all([work(item), latest]).then(([result]) => onResult(result));
      // It may fail before its turn to be awaited comes.
      latest.catch(() => {});
      if (running.push(latest) >= concurrency) await running.shift();
    }
  } finally {
    await latest;
  }
}
