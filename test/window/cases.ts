import { makeCases, unrated } from '../support/cases.ts';
import { openWindow, workspaceWith } from './workbench.ts';

export const HISTORY = makeCases(24);

/** Open cases named q0, q1 and so on. Their weaknesses go round Critical, High, Medium and Low. */
export const queueOf = (count) =>
  makeCases(count, 2).map((record, index) => ({ ...unrated(record), id: `q${index}`, cve: undefined }));

/** A window on the first case of a queue, rated by `neighbours`, whose answers to these cases are plain to see. */
export async function openQueue(queue = queueOf(8), options = {}) {
  const window = await openWindow(await workspaceWith({ history: HISTORY, queue }), options);
  await window.page.getByRole('combobox', { name: 'Method' }).selectOption('neighbours');
  await window.isOn(queue[0].id);
  await window.suggestion.waitFor();
  return window;
}
