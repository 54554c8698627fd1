import './Keys.css';
import { COMMANDS, type CommandId } from './commands.ts';

const isMac = navigator.userAgent.includes('Mac');
const NAMES: Record<string, string> = { $mod: isMac ? '⌘' : 'Ctrl', Shift: isMac ? '⇧' : 'Shift', Escape: 'Esc' };

export const keyOf = (id: CommandId): string =>
  COMMANDS[id].keys[0]
    .split('+')
    .map((key) => NAMES[key] ?? key)
    .join(isMac ? '' : ' ');

export const Keys = ({ command }: { command: CommandId }) => (
  <kbd className="keys" aria-hidden>
    {keyOf(command)}
  </kbd>
);

export const SubmitKeys = () => (
  <kbd className="keys" aria-hidden>
    {NAMES.$mod} Enter
  </kbd>
);
