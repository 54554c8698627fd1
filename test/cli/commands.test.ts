import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { makeCases, toJsonLines, unrated } from '../support/cases.ts';
import { writeTinyLanguageModel } from '../support/tinyGguf.ts';
import { runCli, scratchFile, scratchFolder, startCli } from '../support/workbench.ts';

const NEIGHBOURS = ['--method', 'neighbours', '--history', 'past'];
const [critical, , , low] = makeCases(4, 9).map(unrated);

async function withHistory() {
  const workspace = scratchFolder();
  const { status, lines } = await runCli(workspace, [
    'import',
    scratchFile(makeCases(40)),
    '--dataset',
    'past',
    '--json',
  ]);
  expect([status, lines]).toEqual([0, [{ imported: 40, updated: 0, unchanged: 0, skipped: [] }]]);
  return workspace;
}

test('assess prints a line for each case, in order, and exits with 3 when one fails', async () => {
  const input = toJsonLines([critical, { id: 'empty' }, low]);
  const { status, lines } = await runCli(
    await withHistory(),
    ['assess', '-', ...NEIGHBOURS, '--format', 'jsonl'],
    input,
  );
  expect(status).toBe(3);
  expect(lines).toMatchObject([
    { id: critical.id, severity: 'CRITICAL', method: 'neighbours', needsReview: false },
    { id: 'empty', error: 'Row 2: It has neither code nor a description.' },
    { id: low.id, severity: 'LOW' },
  ]);
  expect(Object.keys(lines[0].probabilities)).toEqual(['low', 'medium', 'high', 'critical']);
  expect(lines[0].precedents[0]).toMatchObject({
    severity: 'CRITICAL',
    sameCve: false,
    similarity: expect.any(Number),
  });
});

test('--fail-on exits with 1 from its band up', async () => {
  const workspace = await withHistory();
  const statusFor = async (record) =>
    (await runCli(workspace, ['assess', scratchFile([record]), ...NEIGHBOURS, '--fail-on', 'High'])).status;
  expect([await statusFor(critical), await statusFor(low)]).toEqual([1, 0]);
});

test('a line on standard input is answered before the next is sent', async () => {
  const child = spawn(process.execPath, [
    'out/node/cli.js',
    'assess',
    '-',
    ...NEIGHBOURS,
    '--workspace',
    await withHistory(),
  ]);
  child.stdin.write(toJsonLines([critical]));
  expect(JSON.parse(await once(child.stdout, 'data'))).toMatchObject({ id: critical.id });
  // A reader that leaves must not look like a gate that passed.
  child.stdout.destroy();
  child.stdin.end(toJsonLines([low]));
  expect(await once(child, 'exit')).toEqual([141, null]);
});

test('published and stated ratings come ahead of ours, and one that contradicts ours asks for review', async () => {
  const cvssVector = 'CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:L';
  const input = scratchFile([
    { ...critical, description: `${critical.description} CVSS v3.1 score 2.5.`, cvssVector, source: 'vendor' },
  ]);
  const assess = ['assess', input, ...NEIGHBOURS, '--format'];
  const workspace = await withHistory();
  expect((await runCli(workspace, [...assess, 'jsonl'])).lines).toMatchObject([
    {
      publishedRating: { severity: 'MEDIUM', version: '3.0', source: 'vendor' },
      stated: { severity: 'LOW' },
      severity: 'CRITICAL',
      needsReview: true,
    },
  ]);
  expect((await runCli(workspace, [...assess, 'table'])).stdout).toMatch(
    /Medium +5.3 .*published, vendor, CVSS 3.0.*\n +Low +2.5 .*stated.*\n +Critical/,
  );
});

test('training keeps its input, reports bad rows, and refuses a single band', async () => {
  const train = (input, output) => runCli(scratchFolder(), ['train', 'severity', input, '--output', output]);
  const input = scratchFile([...makeCases(120), { id: 'empty' }]);
  expect(await train(input, input)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('would be overwritten'),
  });
  expect(await train(input, `${input}.bin`)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('Skipped row 121'),
  });
  const oneBand = scratchFile(makeCases(120).map((record) => ({ ...record, severity: 'LOW' })));
  expect((await train(oneBand, `${oneBand}.bin`)).stderr).toContain('at least two bands');
});

test('a table shows terminal escapes as text', async () => {
  const input = scratchFile([{ ...critical, id: 'a\u001b[2Jb' }]);
  const { stdout } = await runCli(await withHistory(), ['assess', input, ...NEIGHBOURS, '--format', 'table']);
  expect(stdout).toMatch(/a\ufffd\[2Jb +Critical/);
});

test.each([
  [['assess', 'absent.jsonl'], /absent.jsonl does not exist/],
  [['assess', 'resources/samples.jsonl', '--history', 'absent'], /no dataset named absent/],
  [['assess', 'resources/samples.jsonl', '--method', 'guess'], /no method named guess/],
  [['import', 'resources/samples.jsonl'], /--dataset/],
  [['frobnicate'], /unknown command/],
])('%j exits with 2 and says why', async (args, message) => {
  expect(await runCli(scratchFolder(), args).then(({ status, stdout, stderr }) => [status, stdout, stderr])).toEqual([
    2,
    '',
    expect.stringMatching(message),
  ]);
});

test('a workspace that cannot be opened is named', async () => {
  const { status, stderr } = await runCli(scratchFile('a file, not a folder'), ['datasets', 'list']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/The workspace at .* cannot be opened/)]);
});

test.each(['SIGINT', 'SIGKILL'])('an import stopped by %s leaves nothing, and works the next time', async (signal) => {
  const workspace = await withHistory();
  const db = new Sqlite(join(workspace, 'workspace.db'));
  const revisions = () => db.prepare('SELECT count(*) FROM revisions').pluck().get();
  const cases = toJsonLines(makeCases(1000, 2).map(unrated));
  // Standard input stays open, so the import cannot end. The signal goes to the engine too, as a terminal's would.
  const { child, ended } = startCli(workspace, ['import', '-', '--dataset', 'queue'], { detached: true });
  child.stdin.write(cases);
  await expect.poll(revisions, { timeout: 30_000 }).toBe(1040);
  process.kill(-Number(child.pid), signal);
  expect((await ended).status).toBe(signal === 'SIGINT' ? 130 : null);

  expect((await runCli(workspace, ['datasets', 'list', '--json'])).lines).toMatchObject([[{ name: 'past' }]]);
  expect((await runCli(workspace, ['import', '-', '--dataset', 'queue', '--json'], cases)).lines).toMatchObject([
    { imported: 1000 },
  ]);
  expect(revisions()).toBe(1040);
  db.close();
});

test('a model is added, answers, is found cut short, and is removed', async () => {
  const workspace = await withHistory();
  const path = join(scratchFolder(), 'tiny.gguf');
  writeTinyLanguageModel(path);
  expect((await runCli(workspace, ['models', 'add', path])).stdout).toMatch(/^tiny: language model/);
  expect((await runCli(workspace, ['models', 'list'])).stdout).toMatch(/tiny +language[^]*Recommended[^]*Backend: /);
  const assess = ['assess', scratchFile([critical]), '--method', 'sva-icl', '--show-prompt'];
  expect((await runCli(workspace, assess)).lines).toMatchObject([
    { model: 'tiny', exchange: { prompt: expect.stringContaining(critical.code) } },
  ]);
  expect((await runCli(workspace, ['doctor'])).status).toBe(0);

  writeFileSync(path, readFileSync(path).subarray(0, -1000));
  expect((await runCli(workspace, assess)).stderr).toMatch(/cut short/);
  expect((await runCli(workspace, ['doctor'])).stdout).toMatch(/FAILED +Language model .*cut short/);
  await runCli(workspace, ['models', 'remove', 'tiny']);
  expect((await runCli(workspace, ['models', 'list', '--json'])).lines).toMatchObject([{ models: [] }]);
  expect(existsSync(path)).toBe(true);
});
