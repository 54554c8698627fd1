/** FNV-1a. */
export function hashToken(token: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < token.length; i++) hash = Math.imul(hash ^ token.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

const WORD = /[\p{L}\p{N}_$]+/gu;

/** The identifiers, keywords and numbers of any language, as ascending hashes without repeats. */
export const tokenSet = (code: string): Uint32Array =>
  Uint32Array.from(new Set(code.match(WORD)?.map(hashToken))).sort();

/** Stands in for a syntax tree where there is no grammar: the punctuation as it is, and `w` for each word. */
export const tokenShapes = (code: string): string => code.replace(WORD, 'w').replace(/[^!-~]+/g, '');

/** `readHTTPHeader_v2` becomes `read HTTP Header v2`. */
export const splitIdentifiers = (code: string): string =>
  code.replace(/_|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
