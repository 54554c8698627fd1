import { languageOfFile } from '../../domain/language.ts';

const HEAD_CHARACTERS = 20_000;

/** A line that ends or begins as code does and a sentence does not. */
const CODE_LINE =
  /[;{}]\s*$|\)\s*:?\s*$|^\s*(#\s*(include|define|if)|\/\/|\/\*|def |import |return )|^(\t| {2,})\S.*[=(]/;

/** Whether text is more likely code than a description, which may well quote a line or two of code. */
export function isCode(text: string): boolean {
  const lines = text
    .slice(0, HEAD_CHARACTERS)
    .split('\n')
    .filter((line) => line.trim());
  // A lone sentence often ends in a bracket.
  if (lines.length === 1) return /[;}]\s*$/.test(text);
  const lengthOf = (some: string[]): number => some.join('').length;
  return lengthOf(lines.filter((line) => CODE_LINE.test(line))) > 0.4 * lengthOf(lines);
}

function isCaseObject(json: string): boolean {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' && value !== null && ('code' in value || 'description' in value);
  } catch {
    return false;
  }
}

/** The text as JSON Lines, if it is a case or several in our own format. */
export function asCaseLines(text: string): string | undefined {
  if (isCaseObject(text.trimStart().split('\n', 1)[0] ?? '')) return text;
  return isCaseObject(text) ? JSON.stringify(JSON.parse(text)) : undefined;
}

export function kindOfFile({ name }: File): 'source' | 'text' | 'cases' {
  if (languageOfFile(name)) return 'source';
  return /\.(txt|md)$/i.test(name) ? 'text' : 'cases';
}

export const findCve = (text: string): string | undefined => /\bCVE-\d{4}-\d{4,}\b/i.exec(text)?.[0].toUpperCase();
