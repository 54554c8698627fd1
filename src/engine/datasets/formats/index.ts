import type { Format } from './format.ts';
import { jsonLines } from './jsonLines.ts';
import { sourceFile } from './sourceFile.ts';

export type { Row, Source } from './format.ts';

/** The first that recognises a file reads it. */
export const formats: readonly Format[] = [sourceFile, jsonLines];

export const formatOf: (...source: Parameters<Format['recognises']>) => Format | undefined = (source) =>
  formats.find(({ recognises }) => recognises(source));
