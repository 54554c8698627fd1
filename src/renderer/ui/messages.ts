import { create } from 'zustand';
import { kindOf, messageOf } from '../../domain/errors.ts';

const MAX_WARNINGS = 3;

/** `status` is what just happened, for the status bar. A warning stays until it is dismissed. */
export const useMessages = create<{ status: string; warnings: string[] }>(() => ({ status: '', warnings: [] }));

export const tell = (status: string): void => useMessages.setState({ status });

export const warn = (warning: string): void =>
  useMessages.setState(({ warnings }) => ({ warnings: [...new Set([...warnings, warning])].slice(-MAX_WARNINGS) }));

export const dismiss = (warning: string): void =>
  useMessages.setState(({ warnings }) => ({ warnings: warnings.filter((other) => other !== warning) }));

/** For work that nothing waits on: its failure becomes a warning. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => kindOf(error) !== 'cancelled' && warn(messageOf(error)));
}
