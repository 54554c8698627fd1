import { Library, ListFilter } from 'lucide-react';
import type { AssessOptions } from '../../../api/index.ts';
import { CommandButton } from '../../commands/CommandButton.tsx';
import { useRunningJobs } from '../../connection/jobs.ts';
import { Empty } from '../../ui/notices.tsx';
import { countFilters } from '../view.ts';

export function NoPrecedents({ options }: { options: AssessOptions }) {
  const isIndexing = useRunningJobs('index').length > 0;
  if (isIndexing) return <Empty icon={Library} title="No precedents yet" text="They come when the indexing ends." />;
  if (countFilters(options) > 0) {
    return (
      <Empty icon={ListFilter} title="No precedent passes the filters">
        <CommandButton command="chooseHistory">Change the filters</CommandButton>
      </Empty>
    );
  }
  return (
    <Empty icon={Library} title="No precedents" text="Each verdict becomes one, as does each rated case of a history.">
      <CommandButton command="importFile">Import a history</CommandButton>
    </Empty>
  );
}
