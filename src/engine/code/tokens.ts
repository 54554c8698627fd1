import { hashTerm, toTerms } from '../learn/index.ts';

const WORD = /[\p{L}\p{N}_$]+/gu;

/** The identifiers, keywords and numbers of any language, as ascending hashes without repeats. */
export const tokenSet = (code: string): Uint32Array => toTerms(code.match(WORD)?.map((word) => hashTerm(word)) ?? []);

/** Stands in for a syntax tree where there is no grammar: the punctuation as it is, and `w` for each word. */
export const tokenShapes = (code: string): string => code.replace(WORD, 'w').replace(/[^!-~]+/g, '');

/** `readHTTPHeader_v2` becomes `read HTTP Header v2`. */
export const splitIdentifiers = (code: string): string =>
  code.replace(/_|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
