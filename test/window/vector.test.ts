import { expect, test } from 'vitest';
import { parseCvss } from '../../src/domain/cvss.ts';
import { queueOf } from './cases.ts';
import { expectSoon, openWindow, workspaceWith } from './workbench.ts';

test('moves the score with a metric, and gives the edited vector as the verdict of that case alone', async () => {
  const description =
    'A heap buffer overflow lets unauthenticated remote attackers execute arbitrary code via a crafted packet.';
  const workspace = await workspaceWith({
    queue: ['q0', 'q1'].map((id) => ({ id, description: `${description} See ${id}.` })),
  });
  const { page, press, isOn, stored } = await openWindow(workspace);
  const score = page.getByRole('status', { name: 'Score of the vector' });
  const attackVector = page.getByRole('radiogroup', { name: 'Attack vector' });
  await attackVector.getByRole('radio', { name: /^Network, \d+%$/, checked: true }).waitFor();
  const before = await score.textContent();

  await press('Shift+V', 'ArrowRight', 'ArrowRight', 'ArrowRight');
  await attackVector.getByRole('radio', { name: 'Physical', checked: true }).waitFor();
  const after = await score.textContent();
  expect(after).not.toBe(before);

  await press('v');
  await isOn('q1');
  await expectSoon(async () => (await stored('queue')).q0.verdicts).toHaveLength(1);
  const { cvssVector } = (await stored('queue')).q0.verdicts[0].verdict;
  expect(cvssVector).toContain('/AV:P/');
  expect(after).toContain(parseCvss(cvssVector).cvssScore.toFixed(1));
  await page.getByRole('radiogroup', { name: 'Scope' }).waitFor();
  expect(await page.getByRole('button', { name: 'Reset' }).count()).toBe(0);
});

test('shows a rating that the description states, with its version, ahead of the suggestion', async () => {
  const description = 'A crash in the parser. CVSS:3.0/AV:L/AC:H/PR:H/UI:R/S:U/C:N/I:N/A:L';
  const { rating, suggestion } = await openWindow(await workspaceWith({ queue: [{ id: 'q0', description }] }));
  await suggestion.waitFor();
  expect(await rating.innerText()).toMatch(/Stated\s+CVSS 3\.0.*Low\s+1\.8.*Expected score/s);
});

test('accepts the vector as edited, and brings the edit back with an undo', async () => {
  const { page, press, isOn, rows, stored } = await openWindow(await workspaceWith({ queue: queueOf(2) }));
  const physical = page.getByRole('radio', { name: 'Physical' });
  await physical.check({ force: true });
  const score = await page.getByRole('status', { name: 'Score of the vector' }).textContent();
  await press('a');
  await isOn('q1');
  await expectSoon(async () => (await stored('queue')).q0.verdicts[0]?.verdict.cvssVector).toContain('/AV:P/');
  expect(await rows.first().textContent()).toContain(score);

  await press('u');
  await isOn('q0');
  expect(await physical.isChecked()).toBe(true);
});
