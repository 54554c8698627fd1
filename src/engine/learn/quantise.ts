/** Four bits a number, and a byte a row for its scale. */
export interface QuantisedMatrix {
  width: number;
  /** The scale of a row whose byte is 255. Each step below it is a sixteenth of an octave. */
  topScale: number;
  scales: Uint8Array;
  nibbles: Uint8Array;
}

const MAX_LEVEL = 7.5;
const SCALE_OF_BYTE = Float32Array.from({ length: 256 }, (_, byte) => (byte === 0 ? 0 : 2 ** ((byte - 255) / 16)));

export function quantise(matrix: Float32Array, width: number): QuantisedMatrix {
  const rowCount = matrix.length / width;
  const stride = Math.ceil(width / 2);
  const scaleOf = (values: Float32Array) =>
    values.reduce((top, value) => Math.max(top, Math.abs(value)), 0) / MAX_LEVEL;
  const topScale = scaleOf(matrix) || 1;
  const scales = new Uint8Array(rowCount);
  const nibbles = new Uint8Array(rowCount * stride);
  for (let row = 0; row < rowCount; row++) {
    const values = matrix.subarray(row * width, (row + 1) * width);
    scales[row] = Math.max(0, Math.round(255 + 16 * Math.log2(scaleOf(values) / topScale)));
    const scale = topScale * SCALE_OF_BYTE[scales[row]!]!;
    if (scale === 0) continue;
    values.forEach((value, column) => {
      const level = Math.min(15, Math.max(0, Math.round(value / scale + MAX_LEVEL)));
      nibbles[row * stride + (column >> 1)]! |= level << (4 * (column & 1));
    });
  }
  return { width, topScale, scales, nibbles };
}

/** Adds a row, times a factor, to `sum`. */
export function addRow(sum: Float32Array, matrix: QuantisedMatrix, row: number, factor: number): void {
  const { width, nibbles } = matrix;
  const scale = factor * matrix.topScale * SCALE_OF_BYTE[matrix.scales[row]!]!;
  for (let column = 0, at = row * ((width + 1) >> 1); column < width; column += 2, at++) {
    const pair = nibbles[at]!;
    sum[column]! += scale * ((pair & 15) - MAX_LEVEL);
    if (column + 1 < width) sum[column + 1]! += scale * ((pair >> 4) - MAX_LEVEL);
  }
}

export const firstRows = (matrix: QuantisedMatrix, count: number): QuantisedMatrix => ({
  ...matrix,
  scales: matrix.scales.slice(0, count),
  nibbles: matrix.nibbles.slice(0, count * Math.ceil(matrix.width / 2)),
});
