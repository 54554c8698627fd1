import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../../../domain/case.ts';
import { messageOf } from '../../../domain/errors.ts';
import { parseRecord, type ParsedRecord } from '../record.ts';
import { NOT_UTF8, utf8, type Format } from './format.ts';

const [NEWLINE, QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('\n"\\[]{}');

/** Each line's bytes, or nothing for a line over the limit, which is passed over without being held. */
async function* splitLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer | undefined> {
  let pieces: Buffer[] = [];
  let length = 0;
  const take = (piece: Buffer): void => {
    length += piece.length;
    if (length <= LIMITS.recordBytes) pieces.push(piece);
  };
  const finish = (): Buffer | undefined => {
    const line = length <= LIMITS.recordBytes ? Buffer.concat(pieces) : undefined;
    [pieces, length] = [[], 0];
    return line;
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE!, start)) >= 0; start = end + 1) {
      take(chunk.subarray(start, end));
      yield finish();
    }
    take(chunk.subarray(start));
  }
  if (length > 0) yield finish();
}

function isNestedTooDeep(json: Buffer): boolean {
  let depth = 0;
  let isInString = false;
  for (let i = 0; i < json.length; i++) {
    const byte = json[i];
    if (byte === QUOTE) isInString = !isInString;
    else if (isInString) i += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if ((byte === OPEN_ARRAY || byte === OPEN_OBJECT) && ++depth > LIMITS.jsonDepth) return true;
  }
  return false;
}

/** Python writes a missing number as NaN, which becomes null. A whole number that JavaScript would round becomes text. */
function withSafeNumbers(json: string): string {
  if (!/NaN|Infinity|\d{16}/.test(json)) return json;
  let isInString = false;
  return json.replace(/(?<!\\)(?:\\\\)*"|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g, (token) => {
    if (token.endsWith('"')) isInString = !isInString;
    if (token.endsWith('"') || isInString || Number.isSafeInteger(Number(token))) return token;
    return /\d/.test(token) ? `"${token}"` : 'null';
  });
}

/** Gives nothing for a blank line. */
function parseLine(line: Buffer | undefined): ParsedRecord | undefined {
  if (!line) return { problem: `It is over the limit of ${LIMITS.recordBytes / 1e6} MB for a record.` };
  if (isNestedTooDeep(line)) return { problem: `It is nested more than ${LIMITS.jsonDepth} deep.` };
  if (!isUtf8(line)) return { problem: NOT_UTF8 };
  const text = utf8.decode(line).trim();
  if (!text) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(withSafeNumbers(text));
  } catch (error) {
    return { problem: `It is not valid JSON: ${messageOf(error)}.` };
  }
  return parseRecord(value);
}

export const jsonLines: Format = {
  title: 'JSON Lines with one case on each line',
  // An array, or an object spread over lines, is JSON of another kind.
  recognises: ({ head }) => /^[ \t]*\{[ \t]*"/m.test(head) && !/^\s*(\[\s*\{|\{[ \t]*\r?\n)/.test(head),
  async *read({ chunks }) {
    let row = 0;
    for await (const line of splitLines(chunks)) {
      row++;
      const parsed = parseLine(line);
      if (parsed) yield { row, ...parsed };
    }
  },
};
