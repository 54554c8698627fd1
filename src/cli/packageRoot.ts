import { fileURLToPath } from 'node:url';

/** The command line only ever runs from out/node. */
export const packageRoot = fileURLToPath(new URL('../..', import.meta.url));
