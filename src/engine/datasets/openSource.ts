import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Source } from './formats/index.ts';

const HEAD_BYTES = 64 * 1024;
export const CHUNK_BYTES = 256 * 1024;

/** Looks at the first bytes of a stream without taking them from it. */
async function peek(stream: AsyncIterable<Buffer>): Promise<{ head: Buffer; chunks: AsyncIterable<Buffer> }> {
  const iterator = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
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

/** Opens a stream of bytes, gzipped or not, for a format to recognise and read. */
export async function openSource(name: string, stream: AsyncIterable<Buffer>): Promise<Source> {
  let { head, chunks } = await peek(stream);
  if (head[0] === 0x1f && head[1] === 0x8b) {
    // A failure on either side reaches the reader as the unzipped stream's own.
    ({ head, chunks } = await peek(
      pipeline(Readable.from(chunks), createGunzip({ chunkSize: CHUNK_BYTES }), () => {}),
    ));
  }
  return { name: name.replace(/\.gz$/i, ''), head: new TextDecoder().decode(head.subarray(0, HEAD_BYTES)), chunks };
}
