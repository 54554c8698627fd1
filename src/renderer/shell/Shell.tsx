import './Shell.css';
import { useEffect } from 'react';
import { onKeyDown } from '../commands/keyboard.ts';
import { Palette } from '../commands/Palette.tsx';
import { useCommand } from '../commands/registry.ts';
import { Intake } from '../intake/Intake.tsx';
import { ModelsScreen } from '../models/ModelsScreen.tsx';
import { TriageScreen } from '../triage/TriageScreen.tsx';
import { Boundary } from '../ui/Boundary.tsx';
import { openDialog, useOpenDialog } from '../ui/dialogs.ts';
import { Rail } from './Rail.tsx';
import { goTo, useScreen } from './screens.ts';
import { StatusBar } from './StatusBar.tsx';
import { Warnings } from './Warnings.tsx';

const OpenDialog = () => useOpenDialog().dialog;

export function Shell() {
  const { screen } = useScreen();
  useCommand('goTriage', () => goTo('triage'));
  useCommand('goModels', () => goTo('models'));
  useCommand('palette', () => openDialog(<Palette />));
  useEffect(() => {
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, []);

  return (
    <div className="shell">
      <Rail />
      <main>
        <Boundary key={screen}>{screen === 'triage' ? <TriageScreen /> : <ModelsScreen />}</Boundary>
      </main>
      <StatusBar />
      <Warnings />
      <Intake />
      <OpenDialog />
    </div>
  );
}
