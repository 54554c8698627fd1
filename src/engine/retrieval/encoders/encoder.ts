/** Turns texts into unit vectors. */
export interface Encoder {
  /** Equal only for encoders that give equal embeddings. */
  fingerprint: string;
  /** How fully its embeddings are whitened, from 0 to 1. */
  whiteningStrength: number;
  /** How many texts make a step of an index job, after which progress is saved. */
  batchSize: number;
  /** Whether reading an embedding from the cache is quicker than computing it. */
  isSlow: boolean;
  encode: (texts: readonly string[], signal: AbortSignal) => Promise<Float32Array[]>;
}
