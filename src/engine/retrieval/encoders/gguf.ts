import type { Inference } from '../../inference/index.ts';
import type { ResolvedModel } from '../../models/index.ts';
import { fromBlob, hashText, toBlob } from '../../platform/index.ts';
import type { Database } from '../../workspace/index.ts';
import { normalise } from '../linear.ts';
import type { Encoder } from './encoder.ts';

/** Any GGUF embedding model. Its raw embeddings are cached, so a new whitening asks nothing of it again. */
export function ggufEncoder(model: ResolvedModel, inference: Inference, cache: Database): Encoder {
  const { fingerprint, name } = model;

  function cached(text: string): Float32Array | undefined {
    const blob = cache.value<Buffer>(
      'SELECT embedding FROM embeddings WHERE encoder = ? AND text_hash = ?',
      fingerprint,
      hashText(text),
    );
    return blob && fromBlob(Float32Array, blob);
  }

  async function encode(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const embeddings = new Map(texts.map((text) => [text, cached(text)]));
    const missing = [...embeddings.keys()].filter((text) => !embeddings.get(text));
    if (missing.length > 0) {
      const fresh = (await inference.embed(model, missing, signal)).map(normalise);
      cache.write(() =>
        missing.forEach((text, i) => {
          embeddings.set(text, fresh[i]);
          cache.run(
            'INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)',
            fingerprint,
            hashText(text),
            toBlob(fresh[i]!),
          );
        }),
      );
    }
    return texts.map((text) => embeddings.get(text)!);
  }

  return { fingerprint, name, whiteningStrength: 1, batchSize: 8, encode };
}
