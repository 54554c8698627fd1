import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// Searched for, because this module lies at one depth in the source and at another in the build.
function findPackageRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || folder === dirname(folder)
    ? folder
    : findPackageRoot(dirname(folder));
}

const packageRoot = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

export const resourcePath = (name: string): string => join(packageRoot, 'resources', name);

/** A file that the build writes, such as `node/worker.js`. */
export const builtPath = (name: string): string => join(packageRoot, 'out', name);
