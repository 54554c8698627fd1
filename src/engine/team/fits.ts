import { pack, unpack } from '../learn/index.ts';
import { toBlob } from '../platform/index.ts';
import { shippedModel } from '../severity/index.ts';
import type { Database } from '../workspace/index.ts';

/** Raise it when anything stored here is computed differently. */
const VERSION = 3;

const prefix = (): string => `team/${VERSION}/${shippedModel().fingerprint}/`;

export function readFit<Fit>(cache: Database, name: string): Fit | undefined {
  const blob = cache.value<Uint8Array>('SELECT value FROM fits WHERE name = ?', prefix() + name);
  return blob && (unpack(blob) as Fit);
}

export function writeFits(cache: Database, fits: readonly (readonly [name: string, fit: object])[]): void {
  cache.write(() => {
    for (const [name, fit] of fits) cache.run('REPLACE INTO fits VALUES (?, ?)', prefix() + name, toBlob(pack(fit)));
  });
}

/** Deletes the fits whose names start with this glob, and all that another version or another shipped model left. */
export function forgetFits(cache: Database, start: string): void {
  cache.run(
    "DELETE FROM fits WHERE name GLOB ? OR (name GLOB 'team/*' AND name NOT GLOB ?)",
    `${prefix()}${start}*`,
    `${prefix()}*`,
  );
}
