import type { Field } from '../../domain/case.ts';
import { fromBlob, toBlob } from '../platform/index.ts';
import type { Database } from '../workspace/index.ts';
import { encodeField, type Encoder } from './encoders/index.ts';
import type { StoredText } from './storedTexts.ts';

/** The raw embeddings of the workspace's texts. A slow encoder's are kept, so a new whitening asks nothing of it. */
export async function encodeStored(
  cache: Database,
  encoder: Encoder,
  field: Field,
  stored: readonly StoredText[],
  signal: AbortSignal,
): Promise<Float32Array[]> {
  const encode = (some: readonly StoredText[]): Promise<Float32Array[]> =>
    encodeField(
      encoder,
      field,
      some.map(({ text }) => text),
      signal,
    );
  if (!encoder.isSlow) return encode(stored);

  const key = `${encoder.fingerprint} ${field}`;
  const read = ({ hash }: StoredText): Buffer | undefined =>
    cache.value('SELECT embedding FROM embeddings WHERE encoder = ? AND text_hash = ?', key, hash);
  const missing = stored.filter((text) => !read(text));
  const fresh = await encode(missing);
  cache.write(() =>
    missing.forEach(({ hash }, i) =>
      cache.run('INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)', key, hash, toBlob(fresh[i]!)),
    ),
  );
  return stored.map((text) => fromBlob(Float32Array, read(text)!));
}
