import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { WINDOW_READY } from '../api/desktop.ts';
import { messageOf, PrecedentError } from '../domain/errors.ts';

const DOWNLOAD_TIMEOUT_MS = 120_000;
const START_TIMEOUT_MS = 30_000;

const failure = (message: string): PrecedentError => new PrecedentError('failed', message);

function electronPackageOf(packageRoot: string): string | undefined {
  try {
    return dirname(createRequire(join(packageRoot, 'package.json')).resolve('electron'));
  } catch {
    return undefined;
  }
}

/** Looks where `require('electron')` would. That call is avoided because its download blocks, with no time limit. */
export async function findElectron(packageRoot: string, onDownload: () => void): Promise<string> {
  const folder = electronPackageOf(packageRoot);
  const pathFile = folder && join(folder, 'path.txt');
  // The installer writes this file last, so an unpacking that was cut short has none.
  const isUnpacked = (): boolean => pathFile !== undefined && existsSync(pathFile);
  const executable = (): string => (pathFile && isUnpacked() ? readFileSync(pathFile, 'utf8') : 'electron');
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return join(process.env.ELECTRON_OVERRIDE_DIST_PATH, executable());
  if (!folder) throw failure('Electron is not installed.');

  if (!isUnpacked() || !existsSync(join(folder, 'dist', executable()))) {
    onDownload();
    await promisify(execFile)(process.execPath, [join(folder, 'install.js')], { timeout: DOWNLOAD_TIMEOUT_MS }).catch(
      () => Promise.reject(failure('Electron could not be downloaded.')),
    );
  }
  return join(folder, 'dist', executable());
}

/** Chromium refuses to start its sandbox as root. */
export const electronArguments = (packageRoot: string): string[] => [
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  packageRoot,
];

export function electronEnvironment(workspace?: string): NodeJS.ProcessEnv {
  // The terminals of editors built on Electron set this, and it would turn ours into plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env;
  return {
    ...inherited,
    PRECEDENT_NODE: process.execPath,
    ...(workspace && { PRECEDENT_WORKSPACE: resolve(workspace) }),
  };
}

/** Resolves once the window has loaded, or the user has given up on it. Rejects with why it could not open. */
export async function startElectron(options: {
  electronPath: string;
  packageRoot: string;
  workspace?: string;
}): Promise<{ closed: Promise<void> }> {
  const child = spawn(options.electronPath, electronArguments(options.packageRoot), {
    env: electronEnvironment(options.workspace),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  // Chromium complains of much that does not matter, so its last words are shown only when it fails.
  let lastWords = '';
  createInterface(child.stderr).on('line', (line) => (lastWords = line.trim() || lastWords));
  const ready = new Promise<void>((done) =>
    createInterface(child.stdout).on('line', (line) => line === WINDOW_READY && done()),
  );

  let isInterrupted = false;
  const interrupt = (): void => {
    isInterrupted = true;
    child.kill();
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const timer = setTimeout(() => child.kill('SIGKILL'), START_TIMEOUT_MS);

  const closed = once(child, 'exit')
    .then(
      ([status, signal]) => {
        if (status === 0 || isInterrupted) return;
        throw failure(`Electron stopped (${signal ?? `exit status ${status}`})${lastWords && `: ${lastWords}`}.`);
      },
      (error) => Promise.reject(failure(`Electron could not start: ${messageOf(error)}.`)),
    )
    .finally(() => process.off('SIGINT', interrupt).off('SIGTERM', interrupt));
  await Promise.race([ready, closed]).finally(() => clearTimeout(timer));
  return { closed };
}
