import { create } from 'zustand';
import type { Verdict } from '../../../domain/label.ts';
import { refresh } from '../../connection/queries.ts';
import { goTo } from '../../shell/screens.ts';
import { select, useCursor } from '../cursor.ts';
import { useView, type Shown } from '../view.ts';

interface Queue {
  /** The order on screen. It is held until the user changes the query or asks for a new one. */
  keys?: number[];
  /** The query that `keys` answers. */
  loadedQuery?: string;
  /** Whether another order is on its way, and will choose another case. */
  isMoving?: boolean;
  search: string;
  /** Counts the requests for a new order. */
  generation: number;
  /** The case to stay on when the next order comes, whether it is in it or not. */
  pinnedKey?: number;
  /** The verdicts given under this order, known before the engine has stored them. */
  marks: Record<number, Verdict | undefined>;
  /** Whether ratings or cases have come since this order was taken. */
  isOutdated: boolean;
}

export const useQueue = create<Queue>(() => ({ search: '', generation: 0, marks: {}, isOutdated: false }));

export const mark = (key: number, verdict: Verdict | undefined): void =>
  useQueue.setState(({ marks }) => ({ marks: { ...marks, [key]: verdict } }));

/** Takes a new order, and goes to its top unless given a case to stay on. */
export function reloadQueue(pinnedKey?: number): void {
  useQueue.setState(({ generation }) => ({ generation: generation + 1, pinnedKey }));
}

/** Turns Triage to a dataset that may have only just been made. */
export async function showDataset(dataset: string, { key, show = 'open' }: { key?: number; show?: Shown } = {}) {
  await refresh('datasets.list');
  useView.setState({ dataset, show });
  useQueue.setState({ search: '' });
  if (key !== undefined) select(key);
  reloadQueue(key);
  goTo('triage');
}

export function step(by: 1 | -1): void {
  const { keys = [] } = useQueue.getState();
  const index = keys.indexOf(useCursor.getState().key ?? 0);
  select(index < 0 ? keys.at(by > 0 ? 0 : -1) : (keys[index + by] ?? keys[index]));
}

/** Where a verdict moves on to. After the last case it is nowhere, so that one more key decides nothing twice. */
export function undecidedAfter(key: number): number | undefined {
  const { keys = [], marks } = useQueue.getState();
  return keys.slice(keys.indexOf(key) + 1).find((other) => !marks[other]);
}
