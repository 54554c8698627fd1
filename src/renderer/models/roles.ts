import type { Model, ModelRole } from '../../api/index.ts';

export const ROLES: Record<ModelRole, { name: string; kind: Model['kind']; none: string; use: string }> = {
  language: {
    name: 'Language model',
    kind: 'language',
    none: 'No language model',
    use: 'Reads the precedents, rates and explains.',
  },
  codeEncoder: { name: 'Code encoder', kind: 'embedding', none: 'Built in', use: 'Finds cases with similar code.' },
  descriptionEncoder: {
    name: 'Description encoder',
    kind: 'embedding',
    none: 'Built in',
    use: 'Finds cases with a similar description.',
  },
};

export const ROLE_IDS = Object.keys(ROLES) as ModelRole[];
