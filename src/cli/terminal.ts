/** Control characters, and the marks that reorder text, would let a case write what it likes on the terminal. */
export const printable = (text: string): string =>
  text.replace(/\s/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

const CLEAR_LINE = '\r\u001b[K';
let hasStatus = false;

/** One line on standard error that each next one replaces. Shown only on a terminal. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || (!text && !hasStatus)) return;
  process.stderr.write(CLEAR_LINE + printable(text).slice(0, process.stderr.columns - 1));
  hasStatus = text !== '';
}

/** A result, on standard output. */
export function print(line: string): void {
  if (process.stdout.isTTY) showStatus('');
  process.stdout.write(`${line}\n`);
}

/** A message, on standard error. */
export function tell(message: string): void {
  showStatus('');
  process.stderr.write(`${printable(message)}\n`);
}

export const tableRow = (cells: readonly string[], widths: readonly number[]): string =>
  cells
    .map((cell, i) => printable(cell).padEnd(widths[i] ?? 0))
    .join('  ')
    .trimEnd();

export function printTable(rows: readonly (readonly string[])[]): void {
  const widths = rows[0]?.map((_, i) => Math.max(...rows.map((row) => row[i]?.length ?? 0))) ?? [];
  for (const row of rows) print(tableRow(row, widths));
}
