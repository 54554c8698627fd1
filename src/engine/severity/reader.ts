import {
  encodeTerms,
  softmax,
  stackLogits,
  type Net,
  type Stack,
  type Terms,
  type Trees,
  type Vocabulary,
} from '../learn/index.ts';
import type { Catalogue } from './catalogue.ts';
import type { Vote } from './memory.ts';
import { logOf, opinionsOf, type Reading } from './opinions.ts';

/** The models of one field that were trained without one fold. */
export interface Member {
  net: Net;
  /** The net learns from every case. Trees, and the pooling, do better when fitted to one kind of case. */
  specialists: { trees: Trees; stack: Stack }[];
}

/** Rates from one field: the description, or the code. */
export interface Reader {
  netVocabulary: Vocabulary;
  treeVocabulary: Vocabulary;
  /** One for each fold. */
  members: Member[];
}

export function readTerms(reader: Omit<Reader, 'members'>, terms: Terms, votes: Vote[][]): Reading {
  const row = encodeTerms(reader.netVocabulary, terms);
  const treeColumns = encodeTerms(reader.treeVocabulary, terms).columns;
  return { row, treeColumns, knownShare: row.columns.length / Math.max(1, terms.length), votes };
}

/** One member's log-probability for each vector. `shares` says how much each specialist is to be heard. */
export function memberLogs(
  catalogue: Catalogue,
  reader: Reader,
  fold: number,
  reading: Reading,
  shares: number[],
): Float32Array {
  const { net, specialists } = reader.members[fold]!;
  const opinionsWith = opinionsOf(catalogue, net, fold, reading);
  const logits = new Float32Array(catalogue.outcomes.count);
  specialists.forEach(({ trees, stack }, at) => {
    const share = shares[at]!;
    if (share === 0) return;
    const own = stackLogits(catalogue.outcomes, stack, opinionsWith(trees));
    for (let outcome = 0; outcome < logits.length; outcome++) logits[outcome]! += share * own[outcome]!;
  });
  return logOf(softmax(logits), 1e-7);
}
