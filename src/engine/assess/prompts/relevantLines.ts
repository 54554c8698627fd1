import { splitIdentifiers } from '../../code/index.ts';

const RISKY =
  /\b(mem(cpy|move|set)|str(n?cpy|n?cat)|s?n?printf|\w*alloc\w*|\w*free\w*|delete|system|popen|exec\w*|copy_\w+_user|(delegate)?call|send|transfer)\b|\w\[\w|<<|\bsizeof\b/;

const MAX_LINES_READ = 5000;
const MAX_LINE_LENGTH = 120;

const wordsOf = (text: string): string[] =>
  splitIdentifiers(text)
    .toLowerCase()
    .match(/\p{L}{4,}/gu) ?? [];

/**
 * The first line of the code and the few that most likely matter, in their order: those that share words with the
 * description, rarer words counting more, and those that copy, index, allocate, free or call out.
 */
export function relevantLines(code: string, description: string, count: number): string {
  const lines = code
    .split('\n', MAX_LINES_READ)
    .map((line) => line.trim().slice(0, MAX_LINE_LENGTH))
    .filter((line) => /\w/.test(line) && !/^(\/\/|\/\*|\* )/.test(line));
  const described = new Set(wordsOf(description));
  const shared = lines.map((line) => [...new Set(wordsOf(line))].filter((word) => described.has(word)));
  const linesWith = new Map<string, number>();
  for (const word of shared.flat()) linesWith.set(word, (linesWith.get(word) ?? 0) + 1);
  const merits = lines.map((line, i) =>
    i === 0
      ? Infinity
      : Number(RISKY.test(line)) + shared[i]!.reduce((sum, word) => sum + 1 / Math.sqrt(linesWith.get(word)!), 0),
  );
  const chosen = [...lines.keys()].sort((a, b) => merits[b]! - merits[a]! || a - b).slice(0, count);
  return chosen
    .sort((a, b) => a - b)
    .map((i) => lines[i])
    .join('\n');
}
