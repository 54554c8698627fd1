import { launchWindow } from '../test/window/launch.ts';
import { median, quantile } from './measure.ts';

const PRESSES = 30;

/** About how long an analyst takes over an easy case. The next one is rated meanwhile. */
const READING_MS = 400;

const RATED = '[aria-label="Suggestion"]';

/** Runs in the page. Times the next key press until another case and its rating have been painted. */
const TIME_NEXT_PRESS = `void (window.timed = new Promise((resolve) => {
  const selected = () => document.querySelector('[role=option][aria-selected=true]')?.id;
  const before = selected();
  const check = () =>
    selected() !== before && document.querySelector('${RATED}')
      ? setTimeout(() => resolve(performance.now() - window.pressedAt))
      : requestAnimationFrame(check);
  requestAnimationFrame(check);
}))`;

/**
 * Times the built window on a workspace that has over 30 open cases, and leaves its verdicts as they were. Usable is
 * from starting Electron to the first case with its rating.
 */
export async function benchWindow(
  workspace: string,
): Promise<{ usableMs: number; nextCaseMs: number; nextCaseP95Ms: number }> {
  const start = performance.now();
  const { page, close } = await launchWindow(workspace);
  try {
    await page.locator(RATED).waitFor();
    const usableMs = performance.now() - start;

    await page.locator('.monaco-editor').waitFor();
    await page.getByRole('progressbar').first().waitFor({ state: 'detached', timeout: 120_000 });
    await page.evaluate(`addEventListener('keydown', ({ timeStamp }) => (window.pressedAt = timeStamp), true)`);
    const times: number[] = [];
    for (let press = 0; press < PRESSES; press++) {
      await page.waitForTimeout(READING_MS);
      await page.evaluate(TIME_NEXT_PRESS);
      await page.keyboard.press('j');
      times.push(await page.evaluate<number>('window.timed'));
    }
    return { usableMs, nextCaseMs: median(times), nextCaseP95Ms: quantile(times, 0.95) };
  } finally {
    await close();
  }
}
