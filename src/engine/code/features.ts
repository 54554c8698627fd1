import type { Tree } from 'web-tree-sitter';
import type { CodeFeatures } from '../../domain/similarity.ts';
import { defineTask } from '../compute/index.ts';
import { withTree, type Grammar } from './parser.ts';
import { tokenSet, tokenShapes } from './tokens.ts';

/** Cases are compared by this much of each text, which holds all but a few real functions whole. */
export const COMPARED_CHARACTERS = 100_000;

/** Edit distance is quadratic: two sequences of this length take a few milliseconds. */
const MAX_SYNTAX_NODES = 4096;

/** Each grammar has its own range of characters, above those of `tokenShapes`. */
const FIRST_CHARACTER: Record<Grammar, number> = { cpp: 0x100, solidity: 0x1000 };
const ERROR_TYPE_ID = 0xffff;
const ERROR_CHARACTER = 0xff;

const charactersByGrammar = new Map<Grammar, number[]>();

/** The character of each node type, or 0 for punctuation, keywords and comments. */
function charactersOf({ language }: Tree, grammar: Grammar): number[] {
  let characters = charactersByGrammar.get(grammar);
  if (!characters) {
    characters = Array.from({ length: language.nodeTypeCount }, (_, id) =>
      language.nodeTypeIsNamed(id) && language.nodeTypeForId(id) !== 'comment' ? FIRST_CHARACTER[grammar] + id : 0,
    );
    charactersByGrammar.set(grammar, characters);
  }
  return characters;
}

/** SimSBT: the named nodes' types in pre-order. */
function syntaxSequence(tree: Tree, grammar: Grammar): string {
  const characters = charactersOf(tree, grammar);
  const sequence: number[] = [];
  const cursor = tree.walk();
  walk: while (sequence.length < MAX_SYNTAX_NODES) {
    const typeId = cursor.nodeTypeId;
    const character = typeId === ERROR_TYPE_ID ? ERROR_CHARACTER : characters[typeId];
    if (character) sequence.push(character);
    if (character && cursor.gotoFirstChild()) continue;
    while (!cursor.gotoNextSibling()) if (!cursor.gotoParent()) break walk;
  }
  cursor.delete();
  return String.fromCharCode(...sequence);
}

export async function codeFeatures(code: string, grammar: Grammar | undefined): Promise<CodeFeatures> {
  const head = code.slice(0, COMPARED_CHARACTERS);
  const syntax = grammar && (await withTree(head, grammar, (tree) => syntaxSequence(tree, grammar)));
  return { syntax: syntax ?? tokenShapes(head).slice(0, MAX_SYNTAX_NODES), tokens: tokenSet(head) };
}

export const codeFeaturesTask = defineTask('code-features', (sources: { code: string; grammar?: Grammar }[]) =>
  Promise.all(sources.map(({ code, grammar }) => codeFeatures(code, grammar))),
);
