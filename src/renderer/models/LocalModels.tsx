import { Cpu, Trash2 } from 'lucide-react';
import type { CallOutput, InferenceStatus, Model, ModelRoles } from '../../api/index.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useCommand } from '../commands/registry.ts';
import { engine } from '../connection/engine.ts';
import { Button } from '../ui/Button.tsx';
import { ConfirmDialog } from '../ui/ConfirmDialog.tsx';
import { openDialog } from '../ui/dialogs.ts';
import { Field } from '../ui/fields.tsx';
import { formatBytes, joinParts, plural } from '../ui/format.ts';
import { Empty, Failure } from '../ui/notices.tsx';
import { AddModelDialog } from './AddModelDialog.tsx';
import { Memory } from './Memory.tsx';
import { ROLE_IDS, ROLES } from './roles.ts';
import { RoleSelect } from './RoleSelect.tsx';

const confirmRemoval = ({ name }: Model): void =>
  openDialog(
    <ConfirmDialog title={`Remove ${name}?`} action="Remove" onConfirm={() => engine.call('models.remove', { name })}>
      <p>A model that Precedent downloaded is deleted. A file that you added stays where it is.</p>
    </ConfirmDialog>,
  );

function ModelCard({ model, roles, status }: { model: Model; roles: ModelRoles; status?: InferenceStatus }) {
  const { name, path, architecture, quantisation, contextTokens, fileBytes, problem } = model;
  const isLoaded = status?.loadedModels.includes(name);
  return (
    <li className="model-card" aria-label={name}>
      <div className="row">
        <div className="grow" title={path}>
          <p className="heading truncate">{name}</p>
          <p className="caption truncate">
            {joinParts(architecture, quantisation, formatBytes(fileBytes), plural(contextTokens, 'token'))}
          </p>
        </div>
        <Button kind="icon" aria-label={`Remove ${name}`} title="Remove" onClick={() => confirmRemoval(model)}>
          <Trash2 />
        </Button>
      </div>
      <div className="row model-tags">
        {ROLE_IDS.filter((role) => roles[role] === name).map((role) => (
          <span key={role} className="tag">
            {ROLES[role].name}
          </span>
        ))}
        {isLoaded && <span className="tag">Loaded</span>}
      </div>
      {/* A loaded model has already taken its share of what is free. */}
      {problem ? (
        <Failure error={problem} />
      ) : (
        <Memory neededBytes={model.memoryNeededBytes} freeBytes={isLoaded ? undefined : status?.memoryFreeBytes} />
      )}
    </li>
  );
}

export function LocalModels({
  list,
  error,
  status,
}: {
  list?: CallOutput<'models.list'>;
  error: Error | null;
  status?: InferenceStatus;
}) {
  useCommand('addModel', () => openDialog(<AddModelDialog />));
  return (
    <section className="pane" aria-label="Local models">
      <header className="pane-bar">
        <h1 className="heading grow">Models</h1>
        <CommandButton command="addModel">Add a file</CommandButton>
      </header>
      <div className="scroll">
        <div className="models-section stack">
          {ROLE_IDS.map((role) => (
            <Field key={role} label={ROLES[role].name}>
              <RoleSelect role={role} />
              <span className="caption">{ROLES[role].use}</span>
            </Field>
          ))}
        </div>
        <div className="models-section">
          {error && <Failure error={error} />}
          {list?.models.length === 0 && (
            <Empty
              icon={Cpu}
              title="No models yet"
              text="Precedent rates without one. Add a GGUF file, or download one."
            />
          )}
          <ul className="stack">
            {list?.models.map((model) => (
              <ModelCard key={model.name} model={model} roles={list.roles} status={status} />
            ))}
          </ul>
        </div>
      </div>
    </section>
  );
}
