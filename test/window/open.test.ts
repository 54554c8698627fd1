import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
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
