import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { migrate } from '../../src/engine/workspace/migrate.ts';
import { makeCases } from '../support/cases.ts';
import { openEngine, scratchFolder } from '../support/workbench.ts';

function openDb(path) {
  const db = new Sqlite(path, { timeout: 50 });
  db.pragma('journal_mode = WAL');
  onTestFinished(() => db.close());
  return db;
}

const first = { version: 1, up: (db) => db.exec(`CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')`) };
const second = { version: 2, up: (db) => db.exec('ALTER TABLE notes ADD COLUMN author') };

test('a migration is preceded by a backup', async () => {
  const folder = scratchFolder();
  const db = openDb(join(folder, 'workspace.db'));
  await migrate(db, [first]);
  await migrate(db, [first, second]);
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept', author: null }]);
  expect(openDb(join(folder, 'backups/workspace-format-1.db')).prepare('SELECT * FROM notes').all()).toEqual([
    { text: 'kept' },
  ]);
});

test('a migration that fails leaves the version and the schema as they were', async () => {
  const db = openDb(join(scratchFolder(), 'workspace.db'));
  await migrate(db, [first]);
  await expect(migrate(db, [first, second, { version: 3, up: () => db.exec('NONSENSE') }])).rejects.toThrow(/syntax/);
  expect(db.pragma('user_version', { simple: true })).toBe(1);
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept' }]);
});

test('a migration is refused while the workspace is open elsewhere', async () => {
  const path = join(scratchFolder(), 'workspace.db');
  await migrate(openDb(path), [first]);
  await expect(migrate(openDb(path), [first, second])).rejects.toThrow(/Close Precedent/);
});

test('a newer workspace is refused', async () => {
  const workspace = scratchFolder();
  openDb(join(workspace, 'workspace.db')).pragma('user_version = 999');
  await expect(openEngine({ workspace })).rejects.toThrow(/newer Precedent/);
});

test("only the owner may read a workspace's files, and nobody may alter a label", async () => {
  const workspace = join(scratchFolder(), 'new');
  const { importFile, call } = await openEngine({ workspace });
  await importFile(makeCases(2), 'past');
  await call('index.update');
  for (const name of ['.', ...readdirSync(workspace)])
    expect([name, statSync(join(workspace, name)).mode & 0o077]).toEqual([name, 0]);
  expect(() => openDb(join(workspace, 'workspace.db')).exec(`UPDATE labels SET severity = 'low'`)).toThrow(
    /append-only/,
  );
});

test("a workbench hears of another engine's import", async () => {
  const workbench = await openEngine({ mode: 'workbench' });
  await (await openEngine({ workspace: workbench.workspace })).importFile(makeCases(2), 'past');
  await expect.poll(() => workbench.events, { timeout: 10_000 }).toContainEqual({ type: 'changed', topic: 'cases' });
});

test('two engines that import into one dataset take turns', async () => {
  const one = await openEngine();
  const other = await openEngine({ workspace: one.workspace });
  const summaries = await Promise.all([one, other].map(({ importFile }) => importFile(makeCases(2000), 'past')));
  expect(summaries.map(({ imported }) => imported).sort((a, b) => a - b)).toEqual([0, 2000]);
  expect(await one.call('datasets.list')).toMatchObject([{ caseCount: 2000 }]);
});

test.each([
  ['cases.get', { key: '1' }, /key: /],
  ['cases.get', { key: 1, more: true }, /more/],
  ['constructor', {}, /no call named/],
])('the call %s %j is refused', async (name, input, message) => {
  const { engine } = await openEngine();
  await expect(engine.call(name, input)).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringMatching(message),
  });
});
