import type { ModelRole } from '../../api/index.ts';
import { engine } from '../connection/engine.ts';
import { useCall } from '../connection/queries.ts';
import { Select } from '../ui/fields.tsx';
import { attempt } from '../ui/messages.ts';
import { ROLES } from './roles.ts';

/** Gives a role to one of the models that can fill it. The workspace remembers the choice. */
export function RoleSelect({ role, isQuiet }: { role: ModelRole; isQuiet?: boolean }) {
  const { data } = useCall('models.list', {});
  const { name, kind, none } = ROLES[role];
  return (
    <Select
      isQuiet={isQuiet}
      aria-label={name}
      value={data?.roles[role] ?? ''}
      onChange={(chosen) => attempt(engine.call('models.use', { role, name: chosen || null }))}
    >
      <option value="">{none}</option>
      {data?.models
        .filter((model) => model.kind === kind)
        .map((model) => (
          <option key={model.name} value={model.name}>
            {model.name}
          </option>
        ))}
    </Select>
  );
}
