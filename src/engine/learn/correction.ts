import { softmax } from './outcomes.ts';
import { shuffle, type Random } from './random.ts';
import type { SparseRow } from './vocabulary.ts';

/** A linear softmax model of what another model gets wrong: for each column, a weight for each class. */
export type Correction = Float32Array;

export interface CorrectionExample {
  row: SparseRow;
  /** The other model's log-probabilities. */
  logs: Float32Array;
  label: number;
}

const EPOCHS = 4;
const RATE = 0.6;

/** What to add to the other model's log-probabilities. */
export function correctionLogits(
  weights: Correction,
  classCount: number,
  { columns, values }: SparseRow,
): Float32Array {
  const logits = new Float32Array(classCount);
  for (let i = 0; i < columns.length; i++) {
    for (let label = 0; label < classCount; label++)
      logits[label]! += values[i]! * weights[columns[i]! * classCount + label]!;
  }
  return logits;
}

export function fitCorrection(
  examples: readonly CorrectionExample[],
  { classCount, columnCount, random }: { classCount: number; columnCount: number; random: Random },
): Correction {
  const weights = new Float32Array(columnCount * classCount);
  // AdaGrad. Starting well above zero keeps the first example of a word from deciding its weight.
  const squares = new Float32Array(columnCount).fill(0.3);
  const order = [...examples];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { row, logs, label } of shuffle(order, random)) {
      const slopes = correctionLogits(weights, classCount, row);
      for (let at = 0; at < classCount; at++) slopes[at]! += logs[at]!;
      softmax(slopes)[label]! -= 1;
      const power = slopes.reduce((sum, slope) => sum + slope * slope, 0);
      for (let i = 0; i < row.columns.length; i++) {
        const column = row.columns[i]!;
        const step = (RATE * row.values[i]!) / Math.sqrt((squares[column]! += power * row.values[i]! ** 2));
        for (let at = 0; at < classCount; at++) weights[column * classCount + at]! -= step * slopes[at]!;
      }
    }
  }
  return weights;
}
