import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { formatOf, type Source } from './formats/index.ts';

const HEAD_BYTES = 64 * 1024;
export const CHUNK_BYTES = 256 * 1024;

/** Looks at the first bytes of a stream without taking them from it. */
async function peek(
  stream: AsyncIterable<Buffer>,
  isEnough: (head: Buffer) => boolean,
): Promise<{ head: Buffer; chunks: AsyncIterable<Buffer> }> {
  const iterator = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES && !isEnough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, chunks: chunks() };
}

/** Opens a stream of bytes, gzipped or not. It waits for no more than a format needs, as a pipe may be waiting for us. */
export async function openSource(given: string, stream: AsyncIterable<Buffer>): Promise<Source> {
  const name = given.replace(/\.gz$/i, '');
  const raw = await peek(stream, (head) => head.length >= 2);
  const isZipped = raw.head[0] === 0x1f && raw.head[1] === 0x8b;
  // A failure on either side reaches the reader as the unzipped stream's own.
  const bytes = isZipped
    ? pipeline(Readable.from(raw.chunks), createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : raw.chunks;
  const textOf = (head: Buffer): string => new TextDecoder().decode(head.subarray(0, HEAD_BYTES));
  const { head, chunks } = await peek(
    bytes,
    (some) => some.length > 0 && formatOf({ name, head: textOf(some) }) !== undefined,
  );
  return { name, head: textOf(head), chunks };
}
