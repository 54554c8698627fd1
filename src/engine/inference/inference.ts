import { PrecedentError } from '../../domain/errors.ts';
import type { Workspace } from '../workspace/index.ts';
import type { Inference } from './types.ts';

export function createInference(_deps: { workspace: Workspace }): Inference {
  const no = () => Promise.reject(new PrecedentError('failed', 'Inference is not available.'));
  return { choose: no, generate: no, embed: no, status: no, reset: no, unload: no, close: async () => {} };
}
