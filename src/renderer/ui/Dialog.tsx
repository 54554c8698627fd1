import './Dialog.css';
import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import type { FormEvent, KeyboardEvent, ReactNode } from 'react';
import { Button } from './Button.tsx';
import { closeDialog } from './dialogs.ts';

interface Props {
  title: string;
  children: ReactNode;
  /** Buttons for the foot. The one of type submit runs `onSubmit`, as does Ctrl+Enter. */
  actions?: ReactNode;
  onSubmit?: () => void;
  /** No heading or padding. */
  isBare?: boolean;
}

function submitOnKey(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.querySelector<HTMLButtonElement>('[type=submit]')?.click();
}

export function Dialog({ title, children, actions, onSubmit, isBare }: Props) {
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onSubmit?.();
  };
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-scrim" />
        <Radix.Content
          className="dialog"
          aria-describedby={undefined}
          // A stray click must not throw away what was typed.
          onInteractOutside={(event) => onSubmit && event.preventDefault()}
        >
          <Radix.Title className={isBare ? 'visually-hidden' : 'dialog-title'}>{title}</Radix.Title>
          {isBare ? (
            children
          ) : (
            <form onSubmit={submit} onKeyDown={submitOnKey}>
              <div className="dialog-body stack">{children}</div>
              {actions && <footer className="dialog-actions row">{actions}</footer>}
              <Button kind="icon" className="dialog-close" aria-label="Close" onClick={closeDialog}>
                <X />
              </Button>
            </form>
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
