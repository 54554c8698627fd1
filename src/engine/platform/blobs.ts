export const toBlob = (array: ArrayBufferView): Buffer => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Copies, because a typed array needs an alignment that a Buffer does not promise. */
export const fromBlob = <T>(View: new (buffer: ArrayBuffer) => T, blob: Uint8Array): T =>
  new View(new Uint8Array(blob).buffer);
