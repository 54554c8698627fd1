import type { BaseMetricValues } from '../../domain/cvss.ts';
import { messageOf } from '../../domain/errors.ts';
import type { Verdict } from '../../domain/label.ts';
import { severityName } from '../../domain/severity.ts';
import { engine } from '../connection/engine.ts';
import { attempt, tell, warn } from '../ui/messages.ts';
import { editMetrics, select, useCursor } from './cursor.ts';
import { showNote, typedNote } from './notes.ts';
import { mark, showDataset, undecidedAfter, useQueue } from './queue/queueStore.ts';
import { inOrder } from './writes.ts';

/** The verdicts given since the page loaded. They let an undo go to its case without waiting for the engine. */
let given: { key: number; uuid: Promise<string | undefined>; editedMetrics?: BaseMetricValues }[] = [];

/** While an undo has yet to find its case, a key would decide the one that it is about to leave. */
let pendingReturns = 0;

async function store(key: number, verdict: Verdict): Promise<string> {
  const { id, cve, draft } = await engine.call('cases.get', { key });
  const note = typedNote(key) ?? draft;
  const { uuid } = await engine.call('verdicts.give', { key, verdict, note });
  if ((typedNote(key) ?? draft) === note) showNote(key, '');
  tell(`${cve ?? id}: ${verdict.kind === 'rating' ? severityName(verdict.severity) : 'false positive'}`);
  return uuid;
}

/** Decides the case and moves on at once. Does nothing unless that case is on screen, and about to stay there. */
export function giveVerdict(key: number | undefined, verdict: Verdict): void {
  if (key === undefined || key !== useCursor.getState().key) return;
  if (pendingReturns > 0 || useQueue.getState().isMoving) return;
  const { editedMetrics } = useCursor.getState();
  mark(key, verdict);
  select(undecidedAfter(key));
  const uuid = inOrder(() => store(key, verdict)).catch((error: unknown) => {
    mark(key, undefined);
    given = given.filter((other) => other.uuid !== uuid);
    warn(`A verdict was not saved, and its case is still open. ${messageOf(error)}`);
    return undefined;
  });
  given.push({ key, uuid, editedMetrics });
}

async function takeBack(uuid: string | undefined): Promise<{ key: number; dataset: string } | null> {
  const undone = await engine.call('verdicts.undo', { uuid });
  if (!undone) {
    tell('There is no verdict to undo.');
    return null;
  }
  const { id, cve, draft } = await engine.call('cases.get', { key: undone.key });
  showNote(undone.key, draft);
  tell(`Took back the verdict on ${cve ?? id}`);
  return undone;
}

function returnTo(key: number): boolean {
  const isListed = useQueue.getState().keys?.includes(key) ?? false;
  if (isListed) {
    mark(key, undefined);
    select(key);
  }
  return isListed;
}

/** Takes back the latest verdict, even one from before a restart, and returns to its case with its note. */
export function undoVerdict(): void {
  const latest = given.pop();
  const hasReturned = latest !== undefined && pendingReturns === 0 && returnTo(latest.key);
  if (hasReturned) editMetrics(latest.editedMetrics);
  else pendingReturns++;
  attempt(
    inOrder(async () => {
      const uuid = await latest?.uuid;
      // That verdict was never stored, and the one before it must stay.
      if (latest && !uuid) return;
      const undone = await takeBack(uuid);
      if (undone && !hasReturned && !returnTo(undone.key)) await showDataset(undone.dataset, { key: undone.key });
    }).finally(() => hasReturned || pendingReturns--),
  );
}
