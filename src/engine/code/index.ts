export { codeFeatures, codeFeaturesTask, COMPARED_CHARACTERS } from './features.ts';
export { grammarOf, withTree, type Grammar } from './parser.ts';
export { hashToken, splitIdentifiers } from './tokens.ts';
