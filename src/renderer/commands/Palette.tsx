import './Palette.css';
import { Command } from 'cmdk';
import { flushSync } from 'react-dom';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/dialogs.ts';
import { COMMAND_GROUPS, COMMANDS, type CommandId } from './commands.ts';
import { Keys } from './Keys.tsx';
import { runCommand, useBindings } from './registry.ts';

function choose(id: CommandId): void {
  // The dialog holds the focus until it is gone, and the command may want it.
  flushSync(closeDialog);
  runCommand(id);
}

const hasEveryWord = (title: string, search: string): number =>
  Number(search.split(' ').every((word) => title.toLowerCase().includes(word.toLowerCase())));

export function Palette() {
  const bindings = useBindings();
  const groups = Object.entries(COMMAND_GROUPS)
    .map(([name, commands]) => ({
      name,
      ids: (Object.keys(commands) as CommandId[]).filter((id) => bindings[id] && id !== 'palette'),
    }))
    .filter(({ ids }) => ids.length > 0);
  return (
    <Dialog title="Commands" isBare>
      <Command className="palette" label="Search the commands" filter={hasEveryWord} loop vimBindings={false}>
        <Command.Input placeholder="Type a command…" />
        <Command.List>
          <Command.Empty>No command matches.</Command.Empty>
          {groups.map(({ name, ids }) => (
            <Command.Group key={name} heading={name}>
              {ids.map((id) => (
                <Command.Item key={id} value={COMMANDS[id].title} onSelect={() => choose(id)}>
                  {COMMANDS[id].title}
                  <Keys command={id} />
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
