import { Database, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Dataset } from '../../api/index.ts';
import { engine } from '../connection/engine.ts';
import { refresh, useCall } from '../connection/queries.ts';
import { select } from '../triage/cursor.ts';
import { reloadQueue, useQueue } from '../triage/queue/queueStore.ts';
import { Button } from '../ui/Button.tsx';
import { ConfirmDialog } from '../ui/ConfirmDialog.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/dialogs.ts';
import { Checkbox } from '../ui/fields.tsx';
import { formatCount, joinParts, plural } from '../ui/format.ts';
import { attempt, tell } from '../ui/messages.ts';
import { Empty } from '../ui/notices.tsx';

function RemoveDialog({ name, caseCount }: Dataset) {
  const [discardVerdicts, setDiscard] = useState(false);
  async function remove(): Promise<void> {
    select(undefined);
    try {
      await engine.call('datasets.remove', { dataset: name, discardVerdicts });
      useQueue.setState({ keys: undefined });
      await refresh('datasets.list');
      tell(`Removed ${name}`);
    } finally {
      reloadQueue();
    }
  }
  return (
    <ConfirmDialog title={`Remove ${name}?`} action="Remove" onConfirm={remove}>
      <p>This deletes {plural(caseCount, 'case')} from the workspace, and cannot be undone.</p>
      <Checkbox checked={discardVerdicts} onChange={setDiscard}>
        Also discard any verdicts on them
      </Checkbox>
    </ConfirmDialog>
  );
}

function DatasetItem({ dataset }: { dataset: Dataset }) {
  const { name, caseCount, openCount, isHistory, isSample } = dataset;
  return (
    <li className="row" aria-label={name}>
      <div className="grow">
        <p className="heading truncate">{name}</p>
        <p className="caption number">{joinParts(plural(caseCount, 'case'), `${formatCount(openCount)} open`)}</p>
      </div>
      {isSample ? (
        <span className="caption">Model-labelled, and precedents only for each other</span>
      ) : (
        <Checkbox
          checked={isHistory}
          onChange={(isOn) => attempt(engine.call('datasets.setHistory', { dataset: name, isHistory: isOn }))}
        >
          History
        </Checkbox>
      )}
      <Button
        kind="icon"
        aria-label={`Remove ${name}`}
        title="Remove"
        onClick={() => openDialog(<RemoveDialog {...dataset} />)}
      >
        <Trash2 />
      </Button>
    </li>
  );
}

export function DatasetsDialog() {
  const { data: datasets = [] } = useCall('datasets.list', {});
  return (
    <Dialog title="Datasets">
      <p className="caption">The ratings that came with a history are precedents. Verdicts always are.</p>
      {datasets.length === 0 && <Empty icon={Database} title="No datasets" text="Importing a file makes one." />}
      <ul className="dataset-list">
        {datasets.map((dataset) => (
          <DatasetItem key={dataset.name} dataset={dataset} />
        ))}
      </ul>
    </Dialog>
  );
}
