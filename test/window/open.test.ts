import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findElectron } from '../../src/host/electronProcess.ts';
import { scratchFolder, startCli } from '../support/workbench.ts';
import { expectSoon } from './workbench.ts';

test('opens Electron on the workspace from the command line, and closes it with the command', async () => {
  const workspace = scratchFolder();
  const { child, ended } = startCli(workspace, [], {
    env: { ...process.env, XDG_CONFIG_HOME: scratchFolder(), ELECTRON_RUN_AS_NODE: '1' },
  });
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  await expectSoon(() => existsSync(join(workspace, 'workspace.db'))).toBe(true);
  child.kill();
  // Had it fallen back on serving, it would have said so.
  expect(await ended).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test('installs Electron again after an unpacking that was cut short', async () => {
  vi.stubEnv('ELECTRON_OVERRIDE_DIST_PATH', undefined);
  onTestFinished(() => vi.unstubAllEnvs());
  const root = scratchFolder();
  const folder = join(root, 'node_modules/electron');
  mkdirSync(join(folder, 'dist'), { recursive: true });
  writeFileSync(join(folder, 'index.js'), '');
  writeFileSync(join(folder, 'dist/electron'), 'half');
  writeFileSync(
    join(folder, 'install.js'),
    `process.chdir(__dirname);
    require('node:fs').writeFileSync('dist/electron', 'whole');
    require('node:fs').writeFileSync('path.txt', 'electron');`,
  );
  expect(readFileSync(await findElectron(root, () => {}), 'utf8')).toBe('whole');
});
