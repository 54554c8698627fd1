import { join } from 'node:path';
import { BrowserWindow, Menu, nativeTheme } from 'electron';

export function createWindow(packageRoot: string): BrowserWindow {
  // macOS has no copy or paste without an Edit menu. The app's own commands are in the page's palette.
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      {
        label: 'View',
        submenu: (['reload', 'resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'] as const).map((role) => ({ role })),
      },
      { role: 'windowMenu' },
    ]),
  );
  const window = new BrowserWindow({
    title: 'Precedent',
    icon: join(packageRoot, 'resources/icon.png'),
    width: 1440,
    height: 900,
    minWidth: 1000,
    minHeight: 600,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111215' : '#f7f7f8',
    webPreferences: {
      preload: join(packageRoot, 'out/preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      spellcheck: false,
    },
  });
  // Verdicts and notes are the engine's, so a page that ran out of memory loses nothing by loading again.
  window.webContents.on('render-process-gone', (_event, { reason }) => reason === 'oom' && window.reload());
  return window;
}
