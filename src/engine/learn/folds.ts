import { mixHashes } from './hash.ts';

/** Numbers the groups of rows that share a key, directly or through other rows. A group's number is its first row. */
function groupByKeys<Key>(keysOfRows: readonly (readonly Key[])[]): number[] {
  const parents = keysOfRows.map((_, row) => row);
  const rootOf = (start: number) => {
    let row = start;
    while (parents[row] !== row) row = parents[row] = parents[parents[row]!]!;
    return row;
  };
  const firstRows = new Map<Key, number>();
  keysOfRows.forEach((keys, row) => {
    for (const key of keys) {
      if (!firstRows.has(key)) firstRows.set(key, row);
      const roots = [rootOf(row), rootOf(firstRows.get(key)!)];
      parents[Math.max(...roots)] = Math.min(...roots);
    }
  });
  return parents.map((_, row) => rootOf(row));
}

/** Gives each row a fold, such that rows that share a key share a fold. */
export const groupedFolds = <Key>(keysOfRows: readonly (readonly Key[])[], foldCount: number, seed: number): number[] =>
  groupByKeys(keysOfRows).map((group) => mixHashes(seed, group) % foldCount);
