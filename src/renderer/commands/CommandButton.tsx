import type { LucideIcon } from 'lucide-react';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import { COMMANDS, type CommandId } from './commands.ts';
import { keyOf, Keys } from './Keys.tsx';
import { runCommand, useBindings } from './registry.ts';

type Props = ButtonProps & { command: CommandId; icon?: LucideIcon };

/** Runs a command and shows its key. With an icon alone, the key is in the tooltip. */
export function CommandButton({ command, icon: Icon, children, ...rest }: Props) {
  const isAvailable = useBindings((bindings) => bindings[command] !== undefined);
  const { title } = COMMANDS[command];
  return (
    <Button
      kind={children ? 'plain' : 'icon'}
      disabled={!isAvailable}
      title={`${title} (${keyOf(command)})`}
      aria-label={children ? undefined : title}
      onClick={() => runCommand(command)}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {children && <Keys command={command} />}
    </Button>
  );
}
