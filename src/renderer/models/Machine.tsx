import { CircleCheck, RefreshCw, TriangleAlert } from 'lucide-react';
import { Fragment } from 'react';
import type { Backend, InferenceStatus } from '../../api/index.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useCommand } from '../commands/registry.ts';
import { engine } from '../connection/engine.ts';
import { refresh, useCall } from '../connection/queries.ts';
import { formatBytes, formatCount } from '../ui/format.ts';
import { attempt } from '../ui/messages.ts';
import { Meter } from '../ui/Meter.tsx';
import { Failure, Notice } from '../ui/notices.tsx';

const BACKEND_NAMES: Record<Backend, string> = { cuda: 'CUDA', metal: 'Metal', vulkan: 'Vulkan', cpu: 'CPU' };

function Status({ status }: { status: InferenceStatus }) {
  const speed = status.promptTokensPerSecond;
  const facts = {
    Backend: BACKEND_NAMES[status.backend],
    ...(status.devices.length > 0 && { Devices: status.devices.join(', ') }),
    Threads: status.threads,
    'Memory free': `${formatBytes(status.memoryFreeBytes)} of ${formatBytes(status.memoryTotalBytes)}`,
    'Prompt speed': speed === undefined ? 'Not measured yet' : `${formatCount(Math.round(speed))} tokens/s`,
  };
  return (
    <>
      <dl className="facts">
        {Object.entries(facts).map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      {status.rejected.map(({ backend, reason }) => (
        <Notice key={backend}>
          <span className="heading">{BACKEND_NAMES[backend]} is not used.</span> {reason}
        </Notice>
      ))}
    </>
  );
}

function Checks() {
  const { data: checks, error, isFetching, refetch } = useCall('workspace.check', {});
  useCommand('checkInstallation', !isFetching && (() => refetch()));
  return (
    <div className="models-section stack">
      <div className="row">
        <h3 className="heading grow">Installation</h3>
        <CommandButton command="checkInstallation" icon={RefreshCw} />
      </div>
      {error && <Failure error={error} />}
      {!checks && isFetching && <Meter role="progressbar" label="Checking the installation" />}
      <ul className="stack" aria-label="Checks">
        {checks?.map(({ name, ok, detail }) => (
          <li key={name} className="check">
            {ok ? <CircleCheck role="img" aria-label="Passed" /> : <TriangleAlert role="img" aria-label="Failed" />}
            <div className="grow">
              <p className={ok ? undefined : 'heading'}>{ok ? name : `${name}: failed`}</p>
              <p className="caption">{detail}</p>
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Machine({ status, error }: { status?: InferenceStatus; error: Error | null }) {
  useCommand('resetBackend', () =>
    attempt(engine.call('inference.reset', {}).finally(() => void refresh('inference.status'))),
  );
  return (
    <section className="pane" aria-label="This machine">
      <header className="pane-bar">
        <h2 className="heading grow">This machine</h2>
        <CommandButton command="resetBackend" kind="quiet">
          Retry backends
        </CommandButton>
      </header>
      <div className="scroll">
        <div className="models-section stack">
          {error && <Failure title="llama.cpp could not start" error={error} />}
          {status ? <Status status={status} /> : !error && <Meter role="progressbar" label="Starting llama.cpp" />}
        </div>
        <Checks />
      </div>
    </section>
  );
}
