import { create } from 'zustand';
import { kindOf, messageOf } from '../../domain/errors.ts';
import { engine } from '../connection/engine.ts';
import { tell } from '../ui/messages.ts';

export interface Download {
  isRunning: boolean;
  /** Absent when it was the user who stopped it. */
  error?: string;
}

/** The downloads that have not finished, by source. They go on while another screen is shown. */
export const useDownloads = create<Record<string, Download | undefined>>(() => ({}));

export async function download(source: string): Promise<void> {
  if (useDownloads.getState()[source]?.isRunning) return;
  useDownloads.setState({ [source]: { isRunning: true } });
  try {
    const { name } = await engine.call('models.pull', { source });
    useDownloads.setState({ [source]: undefined });
    tell(`Downloaded ${name}`);
  } catch (error) {
    const isCancelled = kindOf(error) === 'cancelled';
    useDownloads.setState({ [source]: { isRunning: false, error: isCancelled ? undefined : messageOf(error) } });
  }
}
