import './ModelsScreen.css';
import { useQuery } from '@tanstack/react-query';
import { callQuery } from '../connection/queries.ts';
import { Panes } from '../ui/Panes.tsx';
import { Catalogue } from './Catalogue.tsx';
import { LocalModels } from './LocalModels.tsx';
import { Machine } from './Machine.tsx';

export function ModelsScreen() {
  // Files, memory and speed change without the engine being told.
  const list = useQuery({ ...callQuery('models.list', {}), refetchOnMount: 'always' });
  const status = useQuery({ ...callQuery('inference.status', {}), refetchOnMount: 'always' });
  const freeBytes = status.data?.memoryFreeBytes;
  return (
    <Panes
      id="models"
      leftPx={330}
      rightPx={320}
      left={<LocalModels list={list.data} error={list.error} status={status.data} />}
      centre={
        <Catalogue recommended={list.data?.recommended ?? []} models={list.data?.models ?? []} freeBytes={freeBytes} />
      }
      right={<Machine status={status.data} error={status.error} />}
    />
  );
}
