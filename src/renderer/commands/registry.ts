import { useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import type { CommandId } from './commands.ts';

/** What each command does now. A command that nothing on screen has bound is unavailable. */
export const useBindings = create<Partial<Record<CommandId, () => void>>>(() => ({}));

export const runCommand = (id: CommandId): void => useBindings.getState()[id]?.();

/** Binds a command while the component is mounted and `run` is a function. */
export function useCommand(id: CommandId, run: (() => unknown) | false | undefined): void {
  const latest = useRef(run);
  // Layout effects, so that a key pressed right after a render runs what that render showed.
  useLayoutEffect(() => {
    latest.current = run;
  });
  const isAvailable = Boolean(run);
  useLayoutEffect(() => {
    if (!isAvailable) return undefined;
    useBindings.setState({ [id]: () => latest.current && latest.current() });
    return () => useBindings.setState({ [id]: undefined });
  }, [id, isAvailable]);
}
