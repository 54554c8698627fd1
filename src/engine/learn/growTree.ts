/** A sample of the columns of a binary matrix, readable by row and by column. */
export interface ColumnSample {
  /** Each sampled column's number in the whole matrix. */
  columns: number[];
  rowsOfColumn: Uint32Array[];
  rowStarts: Uint32Array;
  /** Positions in `columns`, row by row. */
  entries: Uint16Array;
}

/** The examples of `leaf` that have `column` move to a new leaf. Split number n makes leaf n + 1. */
export interface Split {
  leaf: number;
  column: number;
}

export function sampleColumns(rows: readonly Uint32Array[], columns: number[]): ColumnSample {
  const positions = new Map(columns.map((column, position) => [column, position]));
  const rowsOfColumn = columns.map((): number[] => []);
  const rowStarts = new Uint32Array(rows.length + 1);
  const entries: number[] = [];
  rows.forEach((present, row) => {
    for (const column of present) {
      const position = positions.get(column);
      if (position === undefined) continue;
      entries.push(position);
      rowsOfColumn[position]!.push(row);
    }
    rowStarts[row + 1] = entries.length;
  });
  return {
    columns,
    rowsOfColumn: rowsOfColumn.map((list) => Uint32Array.from(list)),
    rowStarts,
    entries: Uint16Array.from(entries),
  };
}

interface Leaf {
  /** The summed slope and curvature of its examples that have each column, and last of all its examples. */
  sums: Float64Array;
  bestPosition: number;
  bestGain: number;
}

function withBestSplit(sums: Float64Array, ridge: number): Leaf {
  const slope = sums.at(-2)!;
  const curvature = sums.at(-1)!;
  const unsplit = slope ** 2 / (curvature + ridge);
  const leaf = { sums, bestPosition: -1, bestGain: 1e-6 };
  for (let at = 0; at < sums.length - 2; at += 2) {
    const inside = sums[at + 1]!;
    if (inside < 1e-6) continue;
    const gain = sums[at]! ** 2 / (inside + ridge) + (slope - sums[at]!) ** 2 / (curvature - inside + ridge) - unsplit;
    if (gain <= leaf.bestGain) continue;
    leaf.bestGain = gain;
    leaf.bestPosition = at / 2;
  }
  return leaf;
}

/** Grows a tree best leaf first, by Newton gain, and writes each example's leaf to `leafOfRow`. */
export function growTree(
  sample: ColumnSample,
  { slopes, curvatures }: { slopes: Float32Array; curvatures: Float32Array },
  { leafCount, ridge }: { leafCount: number; ridge: number },
  leafOfRow: Uint8Array,
): Split[] {
  const { rowStarts, entries } = sample;
  const total = 2 * sample.columns.length;
  const add = (sums: Float64Array, row: number) => {
    const slope = slopes[row]!;
    const curvature = curvatures[row]!;
    for (let at = rowStarts[row]!; at < rowStarts[row + 1]!; at++) {
      sums[2 * entries[at]!]! += slope;
      sums[2 * entries[at]! + 1]! += curvature;
    }
    sums[total]! += slope;
    sums[total + 1]! += curvature;
  };
  const root = new Float64Array(total + 2);
  for (let row = 0; row < leafOfRow.length; row++) add(root, row);
  leafOfRow.fill(0);
  const leaves = [withBestSplit(root, ridge)];
  const splits: Split[] = [];
  while (leaves.length < leafCount) {
    const leaf = leaves.reduce((best, { bestGain }, at) => (bestGain > leaves[best]!.bestGain ? at : best), 0);
    const { sums, bestPosition } = leaves[leaf]!;
    if (bestPosition < 0) break;
    // Features are sparse, so the side that has one is the cheap side to count.
    const moved = new Float64Array(total + 2);
    for (const row of sample.rowsOfColumn[bestPosition]!) {
      if (leafOfRow[row] !== leaf) continue;
      leafOfRow[row] = leaves.length;
      add(moved, row);
    }
    for (let at = 0; at < sums.length; at++) sums[at]! -= moved[at]!;
    leaves[leaf] = withBestSplit(sums, ridge);
    leaves.push(withBestSplit(moved, ridge));
    splits.push({ leaf, column: sample.columns[bestPosition]! });
  }
  return splits;
}
