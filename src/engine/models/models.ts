import type { EngineEvent, Model, ModelRoles } from '../../api/index.ts';
import { PrecedentError } from '../../domain/errors.ts';
import type { Inference, ModelRef } from '../inference/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Handlers } from '../platform/index.ts';
import type { Workspace } from '../workspace/index.ts';

export interface ResolvedModel extends ModelRef {
  /** From the file's content, so it is the same after a move. */
  fingerprint: string;
}

export interface Models {
  /** By name, or by the path of a GGUF file that need not be registered. Throws an input error naming the cause. */
  resolve: (nameOrPath: string, kind: Model['kind']) => Promise<ResolvedModel>;
  roles: () => ModelRoles;
  handlers: Handlers<`models.${'list' | 'add' | 'pull' | 'remove' | 'use'}` | 'inference.status' | 'inference.reset'>;
}

interface Dependencies {
  workspace: Workspace;
  jobs: Jobs;
  inference: Inference;
  emit: (event: EngineEvent) => void;
  onEncoderChange: () => void;
}

export function createModels({ inference }: Dependencies): Models {
  const no = () => Promise.reject(new PrecedentError('failed', 'Models are not available.'));
  return {
    resolve: no,
    roles: () => ({}),
    handlers: {
      'models.list': () => ({ models: [], recommended: [], roles: {} }),
      'models.add': no,
      'models.pull': no,
      'models.remove': no,
      'models.use': no,
      'inference.status': () => inference.status(),
      'inference.reset': () => inference.reset(),
    },
  };
}
