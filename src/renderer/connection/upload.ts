import type { Input } from '../../api/index.ts';
import { engine } from './engine.ts';

const CHUNK_BYTES = 3_000_000;

const toBase64 = (blob: Blob): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve((reader.result as string).split('base64,')[1] ?? ''));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(blob);
  });

/** Sends a file to the engine piece by piece, since a page knows no paths and a file may outgrow memory. */
export async function upload(file: File, signal?: AbortSignal, onSent?: (bytes: number) => void): Promise<Input> {
  let id: string | undefined;
  for (let start = 0; id === undefined || start < file.size; start += CHUNK_BYTES) {
    signal?.throwIfAborted();
    const chunk = file.slice(start, start + CHUNK_BYTES);
    ({ upload: id } = await engine.call('uploads.write', {
      upload: id,
      name: file.name,
      base64: await toBase64(chunk),
    }));
    onSent?.(chunk.size);
  }
  return { upload: id };
}
