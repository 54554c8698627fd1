import type { ParsedRecord } from '../record.ts';

export interface Source {
  /** As the user gave it, less any `.gz`. */
  name: string;
  /** The first bytes as text, by which a format knows its files. */
  head: string;
  /** Every byte, after decompression. It can be read once. */
  chunks: AsyncIterable<Buffer>;
}

/** `row` counts from 1, as the user's editor does. */
export type Row = ParsedRecord & { row: number };

export interface Format {
  /** How a message names it. */
  title: string;
  recognises: (source: Pick<Source, 'name' | 'head'>) => boolean;
  read: (source: Source) => AsyncIterable<Row>;
}

/** Unlike `Buffer.toString`, it drops a byte-order mark. */
export const utf8 = new TextDecoder();
export const NOT_UTF8 = 'It is not UTF-8 text; save the file as UTF-8.';
