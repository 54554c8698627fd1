import { existsSync } from 'node:fs';
import { join } from 'node:path';
import open from 'open';
import { PrecedentError } from '../domain/errors.ts';
import { startEngine } from '../host/engineProcess.ts';
import { startServer } from '../host/server/index.ts';
import { packageRoot } from './packageRoot.ts';

const untilStopped = (): Promise<unknown> =>
  new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));

/** Serves the workbench to a browser on this machine, until interrupted. */
export async function serve(options: { workspace?: string; port?: number; open?: boolean }): Promise<void> {
  const pageFolder = join(packageRoot, 'out/renderer');
  if (!existsSync(pageFolder)) throw new PrecedentError('failed', 'The window is not built. Run: npm run build');

  const engine = startEngine({ packageRoot, workspace: options.workspace, mode: 'workbench' });
  try {
    // A workspace that cannot be opened is reported here, where the user is looking.
    const { folder } = await engine.call('workspace.info', {});
    const server = await startServer({ engine, pageFolder, port: options.port });
    const stopped = untilStopped();
    process.stderr.write(`Serving the workspace ${folder}. Open this address, and stop with Ctrl+C:\n`);
    process.stdout.write(`${server.address}\n`);
    // Without a browser, the printed address is all there is to offer.
    if (options.open) open(server.launchAddress).catch(() => {});
    await stopped;
    await server.close();
  } finally {
    await engine.close();
  }
}
