import { expect, test } from 'vitest';
import { stripped, testDataPath } from '../support/testData.ts';
import { expectSoon, openWindow } from './workbench.ts';

test.runIf(process.env.PRECEDENT_TEST_DATA)(
  'imports the real history, and rates a pasted case by it',
  async () => {
    const { page, paste, press, dialog, rows, isOn, precedents } = await openWindow();
    page.setDefaultTimeout(200_000);
    await page.locator('input[type=file]').setInputFiles(testDataPath('data/severity/history.jsonl.gz'));
    await dialog.getByRole('button', { name: 'Import' }).click();
    await dialog.getByText('9,251', { exact: true }).waitFor();
    await dialog.getByRole('button', { name: 'Done' }).click();
    await page.getByRole('region', { name: 'Queue' }).getByText('9,251 cases').waitFor();
    expect(await rows.count()).toBeLessThan(60);

    const { description } = JSON.parse(stripped('data/severity/dev.jsonl.gz').split('\n')[0]);
    await paste(description);
    await dialog.getByRole('textbox', { name: 'CVE' }).fill('CVE-2099-0001');
    await press('Enter');
    await isOn('CVE-2099-0001');
    await precedents.nth(3).waitFor();
    await expectSoon(() => precedents.first().innerText()).toMatch(/CVE-20\d\d-.*Relevance\s+[\d.]+/s);
  },
  300_000,
);
