import { readFileSync } from 'node:fs';
import { PrecedentError } from '../../domain/errors.ts';
import { pack, unpack, type Classifier, type Terms } from '../learn/index.ts';
import { resourcePath } from '../platform/index.ts';
import type { Catalogue } from './catalogue.ts';
import type { Memory } from './memory.ts';
import type { Reader } from './reader.ts';
import type { WeaknessModel } from './weakness.ts';

/** Changes with the layout below, and with how terms are hashed. */
export const MODEL_FORMAT = 'precedent-severity-1';

export interface SeverityModel {
  format: typeof MODEL_FORMAT;
  /** Tells one training's model from another's, for caches. */
  fingerprint: string;
  catalogue: Catalogue;
  /** The log of each vector's share of the training cases. */
  logPrior: Float32Array;
  seen: Terms;
  description: Reader & { memory: Memory; likeness: Classifier };
  /** Absent when too few training cases had code. */
  code?: Reader & {
    memory: Memory;
    logPrior: Float32Array;
  };
  weakness: WeaknessModel;
}

export const encodeModel = (model: SeverityModel): Uint8Array => pack(model);

export function readModel(path: string): SeverityModel {
  try {
    const model = unpack(readFileSync(path)) as SeverityModel;
    if (model.format === MODEL_FORMAT) return model;
  } catch (cause) {
    throw new PrecedentError('failed', `The severity model ${path} is missing or damaged.`, { cause });
  }
  throw new PrecedentError('failed', `${path} is not a severity model of this version of Precedent.`);
}

let shipped: SeverityModel | undefined;

/** Read on first use. */
export const shippedModel = (): SeverityModel => (shipped ??= readModel(resourcePath('severity-model.bin')));
