import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseCvss } from '../../src/domain/cvss.ts';
import { BANDS } from '../../src/domain/severity.ts';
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

const ratedAs = (severity, records) => records.map((record) => ({ ...record, severity }));
const MOVED = ratedAs('high', casesOf('nullPointer', 30, 1));
const lower = (band) => BANDS[BANDS.indexOf(band) - 1];
const fitCount = ({ events }) => events.filter(({ job }) => job?.kind === 'train' && job.state === 'done').length;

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

test.each([30, 300])('%i verdicts that move one class two bands leave the others alone', async (count) => {
  const opened = await openEngine();
  await giveVerdicts(opened, ratedAs('critical', casesOf('scripting', count, 1)));
  expect(await bandsOfProbes(opened)).toEqual(
    PROBES.map(({ id, severity }) => (id.startsWith('scripting') ? 'critical' : severity)),
  );
});

test('verdicts that give one band to a class of mixed ratings leave the others alone', async () => {
  const opened = await openEngine();
  const harms = [
    'remote attackers to execute arbitrary code',
    'local users to gain privileges',
    'a crash via a crafted file',
  ];
  const records = Array.from({ length: 300 }, (_, i) => ({
    id: `${i}`,
    description: `An out-of-bounds write in app${i} allows ${harms[i % harms.length]}.`,
  }));
  await giveVerdicts(opened, ratedAs('medium', records));
  expect(await bandsOfProbes(opened)).toEqual(BEFORE);
});

test('a team that rates many classes a band lower is followed in a class that it has not rated', async () => {
  const opened = await openEngine();
  const flaws = [
    'a SQL injection',
    'a heap buffer overflow',
    'a directory traversal',
    'a CSRF',
    'an infinite loop',
    'a command injection',
    'an XML external entity',
    'an unsafe deserialization',
    'an SSRF',
    'a hard-coded password',
    'an open redirect',
    'an integer overflow',
  ];
  const records = flaws.flatMap((flaw, kind) =>
    Array.from({ length: 6 }, (_, i) => ({
      id: `${kind}-${i}`,
      description: `Remote attackers can exploit ${flaw} in app${i}.`,
    })),
  );
  const answers = await opened.assess(records, AUTO);
  await giveVerdicts(
    opened,
    records.map((record, at) => ({ ...record, severity: lower(answers[at].severity) })),
  );
  expect(await bandsOfProbes(opened)).toEqual(BEFORE.map(lower));
});

test.each([166, 170])("a team's file of %i cases of each class corrects a larger dataset", async (count) => {
  const opened = await openEngine();
  await opened.importFile(
    ofEveryClass(count, 20).map((record) => ({ ...record, severity: lower(record.severity) })),
    'ours',
  );
  await opened.importFile(ofEveryClass(500, 10), 'history');
  expect(await bandsOfProbes(opened)).toEqual(BEFORE.map(lower));
});

test('a large dataset is fitted again when the one below it changes', async () => {
  const opened = await openEngine();
  const lowered = (records) => records.map((record) => ({ ...record, severity: lower(record.severity) }));
  await opened.importFile(lowered(ofEveryClass(170, 20)), 'ours');
  await opened.importFile(ofEveryClass(200, 10), 'history');
  await opened.call('index.update');
  await opened.importFile(lowered(ofEveryClass(200, 10)), 'history');
  expect(await bandsOfProbes(opened)).toEqual(BEFORE.map(lower));
  expect(fitCount(opened)).toBe(4);
});

test('ratings of one CVE share a vote, verdicts before published ones, and the answer says so', async () => {
  const opened = await openEngine();
  const record = { ...PROBES[0], cve: 'CVE-2030-1111' };
  const functions = (...severities) =>
    severities.map((severity, i) => ({ ...record, id: `f${i}`, code: `void f${i}() {}`, severity }));
  const answer = async () => (await opened.assess([unrated(record)], AUTO))[0];
  await opened.importFile(functions('high', 'high'), 'history');
  expect((await answer()).notices).toContainEqual(expect.stringMatching(/same CVE.* High, which decides/));

  const keys = await giveVerdicts(opened, functions('low', 'low', 'low', 'low', 'low', 'critical'));
  expect(await answer()).toMatchObject({
    severity: 'low',
    needsReview: false,
    notices: expect.arrayContaining([expect.stringMatching(/Low and Critical.*disagree/)]),
  });
  for (const key of keys.slice(0, 2)) await opened.rate(key, 'critical');
  expect((await answer()).needsReview).toBe(true);
});

test.each([
  [1, false],
  [5, true],
])("%i verdicts on a scanner's message decide it in other functions: %s", async (count, isFollowed) => {
  const opened = await openEngine();
  const description = 'Possible NULL pointer dereference.';
  const findings = makeCases(20).map(({ id, code, language }) => ({ id, code, language, description }));
  await giveVerdicts(opened, ratedAs('critical', findings.slice(0, count)));
  const answers = await opened.assess([...findings.slice(10), { id: 'no code', description }], AUTO);
  expect(answers.map(({ severity }) => severity === 'critical')).toEqual(answers.map(() => isFollowed));
});

test.each([
  [{ kind: 'rating', severity: 'none' }, /rated None/],
  [{ kind: 'false-positive' }, /false positive/],
])('after the verdict %o, the same case needs review, and other code does not', async (verdict, why) => {
  const { importFile, rows, call, assess } = await openEngine();
  const finding = { ...unrated(casesOf('scripting', 1, 1)[0]), code: 'void f() { echo(name); }' };
  const withCve = { ...unrated(casesOf('scripting', 1, 2)[0]), cve: 'CVE-2030-1111' };
  await importFile([finding, withCve], 'queue');
  const same = [finding, { ...withCve, description: `Reworded. ${withCve.description}` }];
  const other = { ...finding, id: 'other', code: 'void g() { echo(title); }' };
  const before = await assess([...same, other], AUTO);
  expect(before.map(({ needsReview }) => needsReview)).toEqual([false, false, false]);
  for (const { key } of await rows('queue')) await call('verdicts.give', { key, verdict, note: '' });
  const flagged = { needsReview: true, notices: [expect.stringMatching(why)] };
  expect(await assess([...same, other], AUTO)).toEqual([
    { ...before[0], ...flagged },
    { ...before[1], ...flagged },
    before[2],
  ]);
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
