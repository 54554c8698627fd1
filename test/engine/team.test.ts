import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseCvss } from '../../src/domain/cvss.ts';
import { makeCases, seededRandom, unrated } from '../support/cases.ts';
import { openEngine, runCli, scratchFile, scratchFolder } from '../support/workbench.ts';

const AUTO = { method: 'auto' };

/** Each class with the band that NVD gives it, and a few ways to say it. */
const CLASSES = {
  nullPointer: [
    'medium',
    'has a NULL pointer dereference that lets local users crash the system',
    'allows a denial of service (NULL pointer dereference) via a crafted file',
    'dereferences a null pointer when a crafted image is opened, causing a crash',
  ],
  scripting: [
    'medium',
    'allows remote attackers to inject arbitrary web script or HTML (cross-site scripting)',
    'has reflected XSS via the search parameter',
  ],
  useAfterFree: [
    'high',
    'has a use-after-free that allows local users to gain privileges',
    'allows a local attacker to escalate privileges through a use after free',
  ],
};

function casesOf(name, count, seed) {
  const [severity, ...flaws] = CLASSES[name];
  const random = seededRandom(seed);
  const word = () =>
    Math.floor(random() * 36 ** 5)
      .toString(36)
      .replace(/\d/g, 'q');
  return Array.from({ length: count }, (_, i) => ({
    id: `${name}-${seed}-${i}`,
    description: `The ${word()} function in ${word()} ${flaws[i % flaws.length]}.`,
    severity,
  }));
}

const ofEveryClass = (count, seed) => Object.keys(CLASSES).flatMap((name, at) => casesOf(name, count, seed + at));
const PROBES = ofEveryClass(12, 100);
const BEFORE = PROBES.map(({ severity }) => severity);
const AFTER = PROBES.map(({ id, severity }) => (id.startsWith('nullPointer') ? 'high' : severity));
const MOVED = casesOf('nullPointer', 30, 1).map((record) => ({ ...record, severity: 'high' }));

const bandsOfProbes = async ({ assess }) => (await assess(PROBES.map(unrated), AUTO)).map(({ severity }) => severity);

async function giveVerdicts({ importFile, rows, rate }, records) {
  await importFile(records.map(unrated), 'queue');
  const keys = (await rows('queue')).map(({ key }) => key);
  for (const [at, key] of keys.entries()) await rate(key, records[at].severity);
  return keys;
}

test.each([
  ['verdicts', 0],
  ['verdicts', 50],
  ['verdicts', 250],
  ['imported ratings', 0],
  ['imported ratings', 250],
])('a class that 30 %s move up follows and the others stay, beside %i past cases of each', async (kind, pastCount) => {
  const opened = await openEngine();
  if (pastCount > 0) await opened.importFile(ofEveryClass(pastCount, 10), 'history');
  expect(await bandsOfProbes(opened)).toEqual(BEFORE);
  await (kind === 'verdicts' ? giveVerdicts(opened, MOVED) : opened.importFile(MOVED, 'ours'));
  expect(await bandsOfProbes(opened)).toEqual(AFTER);
  const [moved] = await opened.assess([unrated(PROBES[0])], AUTO);
  expect(parseCvss(moved.cvssVector)).toMatchObject({ severity: 'high', cvssScore: moved.cvssScore });
  expect(moved.notices).toEqual(['Your history moves this rating from Medium to High.']);
});

test('verdicts outrank a large history that rates the class otherwise', async () => {
  const opened = await openEngine();
  await opened.importFile(
    ofEveryClass(250, 10).map((record) =>
      record.id.startsWith('nullPointer') ? { ...record, severity: 'high' } : record,
    ),
    'history',
  );
  expect(await bandsOfProbes(opened)).toEqual(AFTER);
  await giveVerdicts(opened, casesOf('nullPointer', 30, 1));
  expect(await bandsOfProbes(opened)).toEqual(BEFORE);
});

test('a team that rates one product differently is followed, though no class explains it', async () => {
  const opened = await openEngine();
  const inPayments = (record) => ({
    ...record,
    id: `pay-${record.id}`,
    description: `Payments gateway: ${record.description}`,
  });
  const ours = ofEveryClass(40, 20).map((record) => ({ ...inPayments(record), severity: 'critical' }));
  await opened.importFile([...ofEveryClass(80, 10), ...ours], 'history');
  expect(await bandsOfProbes(opened)).toEqual(BEFORE);
  const answers = await opened.assess(PROBES.map(unrated).map(inPayments), AUTO);
  expect(answers.filter(({ severity }) => severity === 'critical').length).toBeGreaterThan(0.8 * PROBES.length);
});

test('one verdict decides the same vulnerability at once, never its own case, and nothing after undo', async () => {
  const opened = await openEngine();
  const [record] = casesOf('nullPointer', 1, 1);
  const again = async () => (await opened.assess([{ ...unrated(record), id: 'again' }], AUTO))[0];
  const before = await again();
  const [key] = await giveVerdicts(opened, [{ ...record, severity: 'critical' }]);
  expect(await again()).toMatchObject({
    severity: 'critical',
    needsReview: false,
    precedents: [{ key, duplicate: true }],
  });
  const isWordedOtherwise = (_, at) => !PROBES[at].description.includes(CLASSES.nullPointer[1]);
  expect((await bandsOfProbes(opened)).filter(isWordedOtherwise)).toEqual(BEFORE.filter(isWordedOtherwise));
  const own = async () => (await opened.call('assess.case', { key, options: AUTO })).probabilities;
  const whenCritical = await own();
  await opened.rate(key, 'low');
  expect(await own()).toEqual(whenCritical);
  await opened.call('verdicts.undo');
  await opened.call('verdicts.undo');
  expect(await again()).toEqual(before);
});

test("verdicts on the samples do not touch the user's ratings", async () => {
  const opened = await openEngine();
  const before = await opened.assess(PROBES.map(unrated), AUTO);
  const { name } = await opened.call('datasets.addSamples');
  for (const { key } of await opened.rows(name)) await opened.rate(key, 'critical');
  expect(await opened.assess(PROBES.map(unrated), AUTO)).toEqual(before);
});

test('a fit is made once, and is the same again after the cache is deleted', async () => {
  const fitCount = ({ events }) => events.filter(({ job }) => job?.kind === 'train' && job.state === 'done').length;
  const first = await openEngine();
  await first.importFile(ofEveryClass(200, 10), 'history');
  await first.call('index.update');
  expect(fitCount(first)).toBe(1);
  const answers = await first.assess(PROBES.map(unrated), AUTO);
  await first.close();
  for (const expectedFits of [0, 1]) {
    const opened = await openEngine({ workspace: first.workspace });
    expect(await opened.assess(PROBES.map(unrated), AUTO)).toMatchObject(
      answers.map(({ cvssVector, confidence }) => ({ cvssVector, confidence: expect.closeTo(confidence, 3) })),
    );
    expect(fitCount(opened)).toBe(expectedFits);
    await opened.close();
    rmSync(join(first.workspace, 'cache.db'));
  }
});

test('the window is answered at once while a large dataset is learnt from, and told so', async () => {
  const opened = await openEngine();
  await opened.importFile(ofEveryClass(200, 10), 'history');
  const { key } = await opened.call('cases.add', { description: PROBES[0].description });
  const notices = async () => (await opened.call('assess.case', { key, options: AUTO })).notices;
  expect(await notices()).toEqual([expect.stringMatching(/still learning/)]);
  await expect.poll(notices, { timeout: 30_000 }).toEqual([]);
});

test('text that is no vulnerability needs review, and says why', async () => {
  const [answer] = await (await openEngine()).assess([{ id: 'a', description: 'Lunch is at noon.' }], AUTO);
  expect(answer).toMatchObject({ needsReview: true, notices: [expect.stringMatching(/too unlike/)] });
});

test('train severity writes a model, and refuses too few cases or a missing folder before training', async () => {
  const workspace = scratchFolder();
  const train = (count, output) =>
    runCli(workspace, ['train', 'severity', scratchFile(makeCases(count)), '--output', join(workspace, output)]);
  expect(await train(120, 'model.bin')).toMatchObject({ status: 0, stdout: expect.stringMatching(/120 rated cases/) });
  expect(await train(10, 'model.bin')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/needs 100.*found 10/),
  });
  expect(await train(120, 'no/model.bin')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/cannot be written/),
  });
});
