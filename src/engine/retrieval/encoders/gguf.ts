import type { Inference } from '../../inference/index.ts';
import type { ResolvedModel } from '../../models/index.ts';
import type { Encoder } from './encoder.ts';

/** Any GGUF embedding model. */
export const ggufEncoder = (model: ResolvedModel, inference: Inference): Encoder => ({
  fingerprint: model.fingerprint,
  whiteningStrength: 1,
  batchSize: 8,
  isSlow: true,
  encode: (texts, signal) => inference.embed(model, texts, signal),
});
