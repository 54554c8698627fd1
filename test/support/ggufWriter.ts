import { writeFileSync } from 'node:fs';

/** A bare number is written as an unsigned integer. */
export type Metadata = Record<string, string | number | boolean | { float: number } | readonly string[] | Int32Array>;

export interface Tensor {
  name: string;
  /** The length of a row comes first, the reverse of PyTorch's order. */
  shape: number[];
  values: Float32Array;
  type?: keyof typeof ENCODINGS;
}

export const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4 };

const ALIGNMENT = 32;
const BLOCK = 32;
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };

const bytesOf = (array: ArrayBufferView): Buffer => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const uint32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const uint64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const string = (text: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

function toHalf(value: number): number {
  const size = Math.abs(value);
  const exponent = Math.max(-14, Math.floor(Math.log2(size)));
  // The leading 1 of a normal number carries into the exponent's field.
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + Math.round(size * 2 ** (10 - exponent)));
}

/** A block is a scale in half precision, then its 32 values as multiples of the scale. */
function quantise(values: Float32Array, bits: 4 | 8): Buffer {
  const blockBytes = 2 + (BLOCK * bits) / 8;
  const bytes = Buffer.alloc((values.length / BLOCK) * blockBytes);
  for (let start = 0, at = 0; start < values.length; start += BLOCK, at += blockBytes) {
    let peak = 0;
    for (let i = start; i < start + BLOCK; i++) if (Math.abs(values[i]!) > Math.abs(peak)) peak = values[i]!;
    const scale = bits === 4 ? peak / -8 : Math.abs(peak) / 127;
    const steps = (i: number): number => (scale === 0 ? 0 : Math.round(values[start + i]! / scale));
    bytes.writeUInt16LE(toHalf(scale), at);
    for (let i = 0; i < blockBytes - 2; i++) {
      bytes[at + 2 + i] =
        bits === 8 ? steps(i) : Math.min(15, steps(i) + 8) | (Math.min(15, steps(i + BLOCK / 2) + 8) << 4);
    }
  }
  return bytes;
}

const ENCODINGS = {
  F32: { id: 0, encode: bytesOf },
  Q4_0: { id: 2, encode: (values: Float32Array) => quantise(values, 4) },
  Q8_0: { id: 8, encode: (values: Float32Array) => quantise(values, 8) },
};

function encodeValue(value: Metadata[string]): Buffer[] {
  if (typeof value === 'string') return [uint32(VALUE_TYPE.string), string(value)];
  if (typeof value === 'number') return [uint32(VALUE_TYPE.uint32), uint32(value)];
  if (typeof value === 'boolean') return [uint32(VALUE_TYPE.bool), Buffer.of(Number(value))];
  if ('float' in value) return [uint32(VALUE_TYPE.float32), bytesOf(Float32Array.of(value.float))];
  const [type, items] =
    value instanceof Int32Array
      ? [VALUE_TYPE.int32, bytesOf(value)]
      : [VALUE_TYPE.string, Buffer.concat(value.map(string))];
  return [uint32(VALUE_TYPE.array), uint32(type), uint64(value.length), items];
}

/** Writes version 3 of the format. */
export function writeGguf(path: string, metadata: Metadata, tensors: Tensor[]): void {
  const entries = Object.entries(metadata);
  const header = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) header.push(string(key), ...encodeValue(value));
  let offset = 0;
  const data = tensors.map(({ name, shape, values, type = 'F32' }) => {
    const bytes = padded(ENCODINGS[type].encode(values));
    header.push(string(name), uint32(shape.length), ...shape.map(uint64), uint32(ENCODINGS[type].id), uint64(offset));
    offset += bytes.length;
    return bytes;
  });
  writeFileSync(path, Buffer.concat([padded(Buffer.concat(header)), ...data]));
}
