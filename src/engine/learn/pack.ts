const ARRAY_TYPES = { Uint8Array, Uint16Array, Uint32Array, Float32Array };
type ArrayType = keyof typeof ARRAY_TYPES;

interface ArrayReference {
  $array: ArrayType;
  startByte: number;
  length: number;
}

const LENGTH_BYTES = 4;
const aligned = (bytes: number) => Math.ceil(bytes / 4) * 4;

/** Writes plain data as a JSON header followed by the bytes of its typed arrays. */
export function pack(data: object): Uint8Array {
  const arrays: { startByte: number; bytes: Uint8Array }[] = [];
  let bodyBytes = 0;
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    const $array = value.constructor.name as ArrayType;
    const startByte = bodyBytes;
    arrays.push({ startByte, bytes: new Uint8Array(value.buffer, value.byteOffset, value.byteLength) });
    bodyBytes += aligned(value.byteLength);
    const length = value.byteLength / ARRAY_TYPES[$array].BYTES_PER_ELEMENT;
    return { $array, startByte, length } satisfies ArrayReference;
  });
  const header = new TextEncoder().encode(json);
  const bodyStart = aligned(LENGTH_BYTES + header.length);
  const packed = new Uint8Array(bodyStart + bodyBytes);
  new DataView(packed.buffer).setUint32(0, header.length, true);
  packed.set(header, LENGTH_BYTES);
  for (const { startByte, bytes } of arrays) packed.set(bytes, bodyStart + startByte);
  return packed;
}

const isReference = (value: unknown): value is ArrayReference =>
  typeof value === 'object' && value !== null && '$array' in value;

/** Reads what `pack` wrote. The typed arrays are views of `packed`. Throws when it is cut short or something else. */
export function unpack(packed: Uint8Array): unknown {
  // Views must be aligned, and must not reach into the rest of a shared buffer.
  const bytes = packed.byteLength === packed.buffer.byteLength ? packed : new Uint8Array(packed);
  const buffer = bytes.buffer as ArrayBuffer;
  const headerEnd = LENGTH_BYTES + new DataView(buffer).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, headerEnd)), (_, value: unknown) =>
    isReference(value)
      ? new ARRAY_TYPES[value.$array](buffer, aligned(headerEnd) + value.startByte, value.length)
      : value,
  );
}
