import { likenessOf } from './likeness.ts';
import { recall, type Memory, type Vote } from './memory.ts';
import type { SeverityModel } from './model.ts';
import type { Reading } from './opinions.ts';
import { memberLogs, readTerms, type Reader } from './reader.ts';
import { codeAsWords, type TextTerms } from './terms.ts';

export interface View {
  reading: Reading;
  /** The log-probability of each vector, by the member that was trained without a fold. */
  logsOf: (fold: number) => Float32Array;
}

type Described = Pick<SeverityModel, 'catalogue' | 'description'>;

// Under this share a specialist is not worth its time.
const NEGLIGIBLE_SHARE = 0.1;

export function viewDescription({ catalogue, description }: Described, terms: TextTerms, heldOutFold?: number): View {
  const reading = readTerms(description, terms.all, [recall(description.memory, terms.words, heldOutFold)]);
  const likeness = likenessOf(description.likeness, terms.words);
  const share = Math.min(1, Math.max(0, (likeness - NEGLIGIBLE_SHARE) / (1 - 2 * NEGLIGIBLE_SHARE)));
  return { reading, logsOf: (fold) => memberLogs(catalogue, description, fold, reading, [share, 1 - share]) };
}

/** Past functions like this one, and advisories that name what it names. */
export const votesOnCode = (
  memories: Record<'code' | 'description', Memory>,
  code: string,
  terms: TextTerms,
  heldOutFold?: number,
): Vote[][] => [
  recall(memories.code, terms.words, heldOutFold),
  recall(memories.description, codeAsWords(code), heldOutFold),
];

export function viewCode(
  { catalogue, description }: Described,
  reader: Reader & { memory: Memory },
  code: string,
  terms: TextTerms,
  heldOutFold?: number,
): View {
  const votes = votesOnCode({ code: reader.memory, description: description.memory }, code, terms, heldOutFold);
  const reading = readTerms(reader, terms.all, votes);
  return { reading, logsOf: (fold) => memberLogs(catalogue, reader, fold, reading, [1]) };
}
