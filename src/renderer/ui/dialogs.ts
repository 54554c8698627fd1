import type { ReactNode } from 'react';
import { create } from 'zustand';

/** One dialog at a time. Commands and keys rest while it is open. */
export const useOpenDialog = create<{ dialog?: ReactNode }>(() => ({}));

export const openDialog = (dialog: ReactNode): void => useOpenDialog.setState({ dialog });

export const closeDialog = (): void => useOpenDialog.setState({ dialog: undefined });

export const isDialogOpen = (): boolean => useOpenDialog.getState().dialog !== undefined;
