import { Cpu, Database, FileUp, ListChecks, SquarePen } from 'lucide-react';
import iconUrl from '../../../resources/icon.svg';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useScreen, type Screen } from './screens.ts';

export function Rail() {
  const { screen } = useScreen();
  const current = (name: Screen) => (name === screen ? 'page' : undefined);
  return (
    <nav className="rail" aria-label="Screens">
      <img src={iconUrl} alt="Precedent" />
      <CommandButton command="goTriage" icon={ListChecks} aria-current={current('triage')} />
      <CommandButton command="goModels" icon={Cpu} aria-current={current('models')} />
      <span className="grow" />
      <CommandButton command="newCase" icon={SquarePen} />
      <CommandButton command="importFile" icon={FileUp} />
      <CommandButton command="manageDatasets" icon={Database} />
    </nav>
  );
}
