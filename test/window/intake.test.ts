import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { toJsonLines } from '../support/cases.ts';
import { HISTORY, openQueue, queueOf } from './cases.ts';
import { expectSoon, openWindow, workspaceWith } from './workbench.ts';

test('rates pasted code by the history, and takes pasted prose as a description', async () => {
  const { page, paste, press, dialog, suggestion, stored } = await openWindow(
    await workspaceWith({ history: HISTORY }),
  );
  await page.getByRole('combobox', { name: 'Method' }).selectOption('neighbours');
  const [{ code }] = queueOf(1);
  await paste(code);
  expect(await dialog.getByRole('textbox', { name: 'Code' }).inputValue()).toBe(code);
  await press('ControlOrMeta+Enter');
  await suggestion.getByRole('heading', { name: 'Critical' }).waitFor();
  expect(Object.values(await stored('Inbox'))).toMatchObject([{ code, language: 'c' }]);

  // From within the read-only editor too.
  await page.locator('.view-lines').click();
  const description = 'A crash in parse() lets anyone stop the server (CVE-2031-12345)';
  await paste(description);
  expect(await dialog.getByRole('textbox', { name: 'Description' }).inputValue()).toBe(description);
  expect(await dialog.getByRole('textbox', { name: 'CVE' }).inputValue()).toBe('CVE-2031-12345');
});

test('pastes into the note when that has the focus, and imports a pasted line of JSON', async () => {
  const { paste, press, dialog, note, isOn } = await openQueue();
  await press('n');
  await paste('See the advisory');
  await expectSoon(() => note.inputValue()).toBe('See the advisory');
  expect(await dialog.count()).toBe(0);

  await press('Escape');
  await paste(JSON.stringify({ id: 'from-json', description: 'An overflow.' }));
  await dialog.getByRole('button', { name: 'Import' }).click();
  await dialog.getByRole('button', { name: 'Done' }).click();
  await isOn('from-json');
});

test('imports a dropped gzip of several chunks, and names the skipped rows', async () => {
  const { drop, dialog, call } = await openWindow();
  const padded = { ...HISTORY[0], id: 'padded', padding: randomBytes(4_000_000).toString('base64') };
  await drop('past.jsonl.gz', gzipSync(`${toJsonLines([padded])}{"id": \n${toJsonLines(HISTORY)}`));
  expect(await dialog.getByRole('textbox', { name: 'Dataset' }).inputValue()).toBe('past');
  await dialog.getByRole('combobox', { name: 'Use as history' }).selectOption('no');
  await dialog.getByRole('button', { name: 'Import' }).click();
  await expectSoon(() => dialog.getByRole('listitem').allTextContents()).toEqual([expect.stringMatching(/^Row 2\D/)]);
  expect(await call('datasets.list')).toMatchObject([{ name: 'past', caseCount: 25, isHistory: false }]);
});

test('makes a case of a dropped source file, and of a dropped text', async () => {
  const { page, drop, code, stored } = await openWindow();
  await drop('Vault.sol', 'contract Vault { uint total; }');
  await expectSoon(code).toContain('contract Vault');
  await drop('report.txt', 'Anyone can empty the vault.');
  await page.getByRole('region', { name: 'Description' }).getByText('Anyone can empty the vault.').waitFor();
  expect(Object.values(await stored('Inbox')).map(({ language }) => language)).toEqual(['solidity', undefined]);
});

test('stops drawing on a history when told, and discards verdicts only when told', async () => {
  const { page, press, dialog, call } = await openQueue(queueOf(2));
  await press('3', 'Shift+Q');
  await dialog.getByRole('listitem', { name: 'history' }).getByRole('checkbox').click();
  await expectSoon(() => call('datasets.list')).toMatchObject([{ isHistory: false }, { isHistory: false }]);

  await dialog.getByRole('button', { name: 'Remove queue' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  expect(await dialog.getByRole('alert').innerText()).toMatch(/verdict/);
  await dialog.getByRole('checkbox').check();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await page.getByText('No open cases').waitFor();
  expect(await call('datasets.list')).toMatchObject([{ name: 'history' }]);
});

test('stays on its case when another dataset is removed, or a removal is refused', async () => {
  const { page, press, dialog, rows, isOn } = await openQueue(queueOf(4));
  await press('3', 'j', 'Shift+Q');
  await dialog.getByRole('button', { name: 'Remove queue' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await dialog.getByRole('alert').waitFor();
  await press('Escape');
  await isOn('q2');

  await press('Shift+Q');
  await dialog.getByRole('button', { name: 'Remove history' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await page.getByText('Removed history').waitFor();
  await expectSoon(() => rows.count()).toBe(3);
  await isOn('q2');
});

test('ranks a dataset again that was removed and imported anew', async () => {
  const { page, press, drop, dialog, rows } = await openWindow(await workspaceWith({ history: HISTORY }));
  for (let round = 0; round < 2; round++) {
    await drop('queue.jsonl', toJsonLines(queueOf(6)));
    await dialog.getByRole('button', { name: 'Import' }).click();
    await dialog.getByRole('button', { name: 'Done' }).click();
    await expectSoon(() => rows.getByText('~').count()).toBe(6);
    await press('Shift+Q');
    await dialog.getByRole('button', { name: 'Remove queue' }).click();
    await dialog.getByRole('button', { name: 'Remove' }).click();
    await page.getByText('No open cases').waitFor();
  }
});
