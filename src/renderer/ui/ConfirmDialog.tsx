import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { closeDialog } from './dialogs.ts';
import { Failure } from './notices.tsx';

interface Props {
  title: string;
  action: string;
  onConfirm: () => Promise<unknown>;
  children: ReactNode;
}

export function ConfirmDialog({ title, action, onConfirm, children }: Props) {
  const { mutate, isPending, error } = useMutation({ mutationFn: onConfirm });
  return (
    <Dialog
      title={title}
      onSubmit={() => mutate(undefined, { onSuccess: closeDialog })}
      actions={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" kind="primary" disabled={isPending}>
            {action}
          </Button>
        </>
      }
    >
      {children}
      {error && <Failure error={error} />}
    </Dialog>
  );
}
