import { formatCount } from '../../domain/format.ts';

export { formatBytes, formatCount } from '../../domain/format.ts';

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const formatPercent = (share: number): string => `${Math.round(share * 100)}%`;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${Math.round(ms / 1000)} s`;
  return ms < 5_400_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export const formatTime = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Joins the parts that are there. */
export const joinParts = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
