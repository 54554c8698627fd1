export { codeFeatures, codeFeaturesTask, COMPARED_CHARACTERS } from './features.ts';
export { grammarOf, withTree, type Grammar } from './parser.ts';
export { splitIdentifiers } from './tokens.ts';
