import { execFileSync } from 'node:child_process';
import { statSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeTinyLanguageModel } from '../support/tinyGguf.ts';
import { openQueue } from './cases.ts';
import { tinyModel } from './tinyModel.ts';
import { expectSoon } from './workbench.ts';

const truncate = (path) => truncateSync(path, statSync(path).size - 1000);

async function openWithModel(path = tinyModel()) {
  const window = await openQueue();
  const { page, press, call } = window;
  await call('models.add', { path });
  await page.getByRole('combobox', { name: 'Method' }).selectOption('sva-icl');
  await window.suggestion.waitFor();
  // Lets the rating of the next case end, so that the inference process is idle.
  await call('assess.case', { key: (await window.stored('queue')).q1.key, options: { method: 'sva-icl' } });
  await press('p');
  await page.getByRole('region', { name: 'Prompt' }).waitFor();
  return window;
}

test('shows the exact prompt, and streams an explanation', async () => {
  const { page, press, call, stored } = await openWithModel();
  const { key } = (await stored('queue')).q0;
  const { exchange } = await call('assess.case', { key, options: { method: 'sva-icl' } });
  expect(await page.getByRole('region', { name: 'Prompt' }).locator('pre').textContent()).toBe(exchange.prompt);
  await press('e');
  await page.getByText('Written by tiny').waitFor();
});

test('names the cause when the inference process is killed mid-answer, and keeps the note', async () => {
  const { page, press, call, rows, isOn, rating, note, suggestion } = await openWithModel();
  const { pid } = await call('inference.status');
  // Frozen first, so that the answer is sure to be under way.
  process.kill(pid, 'SIGSTOP');
  try {
    await rows.nth(4).click();
    await note.fill('Half a thought');
    await page.getByText('Rating with tiny').waitFor();
    // Nothing tells when the engine has retrieved the precedents and sent its prompt.
    await page.waitForTimeout(2000);
  } finally {
    process.kill(pid, 'SIGKILL');
  }
  expect(await rating.getByRole('alert').innerText()).toMatch(/SIGKILL/);
  expect(await note.inputValue()).toBe('Half a thought');
  expect(await page.getByRole('button', { name: 'Accept' }).isDisabled()).toBe(true);

  await press('Escape', 'j');
  await isOn('q5');
  await suggestion.waitFor();
  await press('k');
  await isOn('q4');
  await suggestion.waitFor();
  expect(await note.inputValue()).toBe('Half a thought');
});

test('refuses a truncated GGUF from the file dialog, and adds a whole one', async () => {
  const { page, press, dialog, note, inMain, suggestion, isOn } = await openQueue();
  const broken = tinyModel('broken');
  truncate(broken);
  await inMain(({ dialog }, path) => void (dialog.showOpenDialog = async () => ({ filePaths: [path] })), broken);
  await note.fill('Half a thought');
  await press('Escape', 'Shift+M', 'a');
  await dialog.getByRole('button', { name: 'Browse' }).click();
  expect(await dialog.getByRole('alert').innerText()).toMatch(/broken\.gguf.*(truncated|cut short|incomplete)/s);

  await dialog.getByRole('textbox').fill(tinyModel());
  await dialog.getByRole('button', { name: 'Add' }).click();
  await page.getByRole('listitem', { name: 'tiny' }).getByText('Language model').waitFor();
  await page.getByRole('region', { name: 'This machine' }).getByText('Memory free').waitFor();

  await press('Shift+T');
  expect(await note.inputValue()).toBe('Half a thought');
  await press('j');
  await isOn('q1');
  await suggestion.waitFor();
});

test('shows a rating as failed when its model has been truncated since, and retries', async () => {
  const path = tinyModel();
  const { press, rows, rating, suggestion } = await openWithModel(path);
  truncate(path);
  await rows.nth(4).click();
  expect(await rating.getByRole('alert').innerText()).toMatch(/truncated|cut short|incomplete/);
  expect(await suggestion.count()).toBe(0);
  writeTinyLanguageModel(path);
  await press('t');
  await suggestion.waitFor();
});

test('says so when the engine is killed, saves the note that it missed, and goes on', async () => {
  const { app, page, press, note, isOn, suggestion, stored } = await openQueue();
  const pid = Number(execFileSync('pgrep', ['-P', String(app.process().pid), '-f', 'engine.js'], { encoding: 'utf8' }));
  process.kill(pid, 'SIGSTOP');
  try {
    await note.fill('Typed into the void');
  } finally {
    process.kill(pid, 'SIGKILL');
  }
  await page.getByRole('alert').getByText('The engine stopped (SIGKILL). Your verdicts').waitFor();
  await expectSoon(async () => (await stored('queue')).q0.draft).toBe('Typed into the void');

  await press('Escape', '2');
  await isOn('q1');
  await suggestion.waitFor();
  await expectSoon(async () => (await stored('queue')).q0.verdicts).toMatchObject([{ note: 'Typed into the void' }]);
});

test('works after a reload in the middle of an answer', async () => {
  const { page, call, rows, suggestion, stored } = await openWithModel();
  const { pid } = await call('inference.status');
  process.kill(pid, 'SIGSTOP');
  try {
    await rows.nth(5).click();
    await page.getByText('Rating with tiny').waitFor();
    await page.reload();
    await rows.first().waitFor();
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await suggestion.waitFor();
  expect(Object.keys(await stored('queue'))).toHaveLength(8);
});
