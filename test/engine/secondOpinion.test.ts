import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { mapBands } from '../../src/domain/severity.ts';
import { makeCases, seededRandom, unrated } from '../support/cases.ts';
import { writeTinyLanguageModel } from '../support/tinyGguf.ts';
import { openEngine, scratchFolder } from '../support/workbench.ts';

// On a tiny model, threads spend far longer waiting for each other than working.
vi.stubEnv('PRECEDENT_THREADS', '1');

const sure = {
  description:
    'SQL injection in the login page allows unauthenticated remote attackers to execute arbitrary SQL commands via the user parameter.',
};
const unsure = { description: 'Something is wrong with the thing.' };

/** The bands are drawn by lot, so the method is unsure of its history and no model can know better. */
async function withHistory(count) {
  const opened = await openEngine();
  const random = seededRandom(5);
  const bands = ['LOW', 'MEDIUM', 'HIGH', 'CRITICAL'];
  await opened.importFile(
    makeCases(count).map((record) => ({ ...unrated(record), severity: bands[Math.floor(4 * random())] })),
    'past',
  );
  const model = join(scratchFolder(), 'tiny.gguf');
  writeTinyLanguageModel(model);
  const measurements = () =>
    opened.events.filter(({ job }) => job?.title.startsWith('Measuring') && job.state === 'done');
  return { ...opened, options: { method: 'auto', model }, measurements };
}

test('a poor model is measured once, and then changes no rating', async () => {
  const { assess, options, measurements } = await withHistory(100);
  const [alone] = await assess([unsure], { method: 'auto' });
  const [first] = await assess([unsure], options);
  expect(first).toEqual({
    ...alone,
    notices: [...alone.notices, expect.stringMatching(/did not clearly help on \d\d+ unsure/)],
  });
  expect(await assess([unsure], options)).toEqual([first]);
  expect(await assess([unsure], { ...options, model: null })).toEqual([alone]);
  expect(measurements()).toHaveLength(1);
});

test('a model with a good record is asked about unsure cases only, and its reply moves the whole answer', async () => {
  const { assess, options, workspace } = await withHistory(100);
  const [, alone] = await assess([sure, unsure], options);
  // No tiny model is ever good, so its record is rewritten to one of right answers.
  const cache = new Sqlite(join(workspace, 'cache.db'));
  const { name, value } = cache.prepare(`SELECT * FROM fits WHERE name LIKE 'trials %'`).get();
  const measurement = JSON.parse(value);
  for (const trial of measurement.trials) trial.reply = mapBands((band) => (band === trial.truth ? 0.7 : 0.1));
  cache.prepare('REPLACE INTO fits VALUES (?, ?)').run(name, Buffer.from(JSON.stringify(measurement)));
  cache.close();

  const [first, second] = await assess([sure, unsure], options);
  expect([first.needsReview, first.exchange]).toEqual([false, undefined]);
  expect(second.exchange.prompt).toMatch(/Past case \[1\][^]*New case:\nSomething is wrong/);
  expect(second.probabilities).not.toEqual(alone.probabilities);
  expect(second.expectedScore).not.toBe(alone.expectedScore);
});

test('a history too small to measure a model says so', async () => {
  const { assess, options, measurements } = await withHistory(10);
  expect((await assess([unsure], options))[0].notices).toContainEqual(
    expect.stringContaining('takes a history of 100'),
  );
  expect(measurements()).toEqual([]);
});
