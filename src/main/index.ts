import { join } from 'node:path';
import { app, session } from 'electron';
import { WINDOW_READY } from '../api/desktop.ts';
import { messageOf } from '../domain/errors.ts';
import { startEngine } from '../host/engineProcess.ts';
import { bridge } from './bridge.ts';
import { createWindow } from './createWindow.ts';
import { lockDownContents, lockDownSession } from './lockDown.ts';
import { PAGE_URL, registerPageScheme, servePageFiles } from './pageProtocol.ts';

const packageRoot = app.getAppPath();

// Started before Chromium is ready, so that the two load side by side.
const engine = startEngine({
  packageRoot,
  workspace: process.env.PRECEDENT_WORKSPACE,
  nodePath: process.env.PRECEDENT_NODE ?? 'node',
  mode: 'workbench',
});

async function openWindow(): Promise<void> {
  await app.whenReady();
  lockDownSession(session.defaultSession);
  servePageFiles(join(packageRoot, 'out/renderer'));
  const window = createWindow(packageRoot);
  bridge(window, engine);
  await window.loadURL(PAGE_URL);
  console.log(WINDOW_READY);
}

registerPageScheme();
app.on('web-contents-created', (_event, contents) => lockDownContents(contents));
app.on('window-all-closed', () => app.quit());
app.once('will-quit', (event) => {
  event.preventDefault();
  void engine.close().finally(() => app.exit());
});

openWindow().catch((error: unknown) => {
  console.error(messageOf(error));
  app.exit(1);
});
