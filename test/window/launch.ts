import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from 'playwright';
import { packageRoot } from '../../src/cli/packageRoot.ts';
import { electronArguments, electronEnvironment, findElectron } from '../../src/host/electronProcess.ts';

export interface LaunchedWindow {
  app: ElectronApplication;
  page: Page;
  close: () => Promise<void>;
}

/** Starts the built app as the command line does, with preferences of its own unless given a folder for them. */
export async function launchWindow(workspace: string, { profile }: { profile?: string } = {}): Promise<LaunchedWindow> {
  const folder = profile ?? mkdtempSync(join(tmpdir(), 'precedent-profile-'));
  const app = await _electron.launch({
    executablePath: await findElectron(packageRoot, () => {}),
    args: [`--user-data-dir=${folder}`, ...electronArguments(packageRoot)],
    env: electronEnvironment(workspace) as Record<string, string>,
  });
  const page = await app.firstWindow();
  const exited = once(app.process(), 'exit');
  return {
    app,
    page,
    async close() {
      // As a user does. Playwright's own way to quit needs a newer Electron than the tests may have.
      await page.close();
      await exited;
      if (!profile) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
