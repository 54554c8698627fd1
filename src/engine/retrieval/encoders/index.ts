import type { Field } from '../../../domain/case.ts';
import { COMPARED_CHARACTERS, splitIdentifiers } from '../../code/index.ts';
import type { Compute } from '../../compute/index.ts';
import type { Inference } from '../../inference/index.ts';
import type { Models } from '../../models/index.ts';
import type { Workspace } from '../../workspace/index.ts';
import type { Encoder } from './encoder.ts';
import { ggufEncoder } from './gguf.ts';
import { hashedNgrams } from './hashedNgrams.ts';

export type { Encoder } from './encoder.ts';
export { hashNgramsTask, INLINE_TEXTS } from './hashedNgrams.ts';

export interface EncoderDependencies {
  workspace: Workspace;
  compute: Compute;
  inference: Inference;
  models: Pick<Models, 'resolve' | 'roles'>;
}

/** The encoder that the workspace has chosen for a field. */
export async function chosenEncoder(
  field: Field,
  { workspace, compute, inference, models }: EncoderDependencies,
): Promise<Encoder> {
  const name = models.roles()[`${field}Encoder`];
  return name
    ? ggufEncoder(await models.resolve(name, 'embedding'), inference, workspace.cache)
    : hashedNgrams(compute);
}

export function encodeField(
  encoder: Encoder,
  field: Field,
  texts: readonly string[],
  signal: AbortSignal,
): Promise<Float32Array[]> {
  const heads = texts.map((text) => text.slice(0, COMPARED_CHARACTERS));
  return encoder.encode(field === 'code' ? heads.map(splitIdentifiers) : heads, signal);
}
