import {
  firstRows,
  type SparseRow,
  fitNet,
  fitStack,
  fitTrees,
  fitVocabulary,
  shuffle,
  type NetOptions,
  type Random,
  type TreeOptions,
  type VocabularyOptions,
} from '../learn/index.ts';
import type { Catalogue } from './catalogue.ts';
import type { Vote } from './memory.ts';
import { opinionShape, opinionsOf } from './opinions.ts';
import { readTerms, type Reader } from './reader.ts';
import { FOLD_COUNT, type Example } from './trainingCases.ts';

export interface ReaderRecipe {
  netVocabulary: VocabularyOptions;
  treeVocabulary: VocabularyOptions;
  net: Omit<NetOptions, 'columnCount' | 'random'>;
  /** Epochs over every example, and then over examples drawn by their emphasis. */
  epochs: { broad: number; emphasised: number };
  /** What an example with code weighs beside one without. */
  netCodeWeight: number;
  specialists: {
    /** The probability that an example is among this specialist's. */
    share: (example: Example) => number;
    codeWeight: number;
    trees: Omit<TreeOptions, 'columnCount' | 'random'>;
  }[];
  stackEpochs: number;
}

export interface ReaderTraining {
  catalogue: Catalogue;
  examples: readonly Example[];
  /** An example's neighbours outside its own fold. */
  votesOf: (example: Example) => Vote[][];
  random: Random;
  onProgress: (done: number, total: number) => void;
}

const weighted = <T extends Example>(example: T, codeWeight: number): T => ({
  ...example,
  target: { ...example.target, weight: example.target.weight * (example.subject.code ? codeWeight : 1) },
});

const COPY_STRENGTH = 2;

/** Repeats the features in columns of their own. Those soak up another rater's habits, and are not shipped. */
const withRaterCopies = ({ columns, values }: SparseRow, columnCount: number): SparseRow => ({
  columns: Uint32Array.of(...columns, ...columns.map((column) => columnCount + column)),
  values: Float32Array.of(...values, ...values.map((value) => COPY_STRENGTH * value)),
});

/** Trains a member without each fold. A member's stack learns from what the others say of the cases they never saw. */
export function fitReader(recipe: ReaderRecipe, training: ReaderTraining): Reader {
  const { catalogue, examples, votesOf, random, onProgress } = training;
  const { outcomes } = catalogue;
  const documents = examples.map(({ all }) => all);
  const importance = examples.map(({ emphasis, target }) => emphasis * target.weight);
  const vocabularies = {
    netVocabulary: fitVocabulary(documents, importance, recipe.netVocabulary),
    treeVocabulary: fitVocabulary(documents, importance, recipe.treeVocabulary),
  };
  const read = examples.map((example) => ({ ...example, ...readTerms(vocabularies, example.all, []) }));
  const folds = Array.from({ length: FOLD_COUNT }, (_, fold) => fold);
  let done = 0;
  const advance = () => onProgress(done++, FOLD_COUNT * (1 + 2 * recipe.specialists.length));

  const columnCount = vocabularies.netVocabulary.terms.length;
  const netExamples = read.map((example) => ({
    ...weighted(example, recipe.netCodeWeight),
    row: example.isOtherRater ? withRaterCopies(example.row, columnCount) : example.row,
  }));
  const nets = folds.map((fold) => {
    advance();
    const { broad, emphasised } = recipe.epochs;
    const own = netExamples.filter((example) => example.fold !== fold);
    const schedule = Array.from({ length: broad + emphasised }, (_, epoch) =>
      shuffle(
        own.filter(({ emphasis }) => epoch < broad || random() < emphasis),
        random,
      ),
    ).flat();
    const net = fitNet(outcomes, schedule, { ...recipe.net, columnCount: 2 * columnCount, random });
    return { ...net, embeddings: firstRows(net.embeddings, columnCount) };
  });

  const specialists = recipe.specialists.map(({ share, codeWeight, trees: treeOptions }) => {
    const drawWeighted = () =>
      read
        .filter((example) => !example.isOtherRater && random() < share(example))
        .map((example) => ({ ...weighted(example, codeWeight), columns: example.treeColumns }));
    const trees = folds.map((fold) => {
      advance();
      const own = drawWeighted().filter((example) => example.fold !== fold);
      return fitTrees(outcomes, own, { ...treeOptions, columnCount: vocabularies.treeVocabulary.terms.length, random });
    });
    const outOfFold = drawWeighted().map((example) => {
      const { fold, target } = example;
      const reading = { ...example, votes: votesOf(example) };
      return { fold, target, opinions: opinionsOf(catalogue, nets[fold]!, fold, reading)(trees[fold]!) };
    });
    const shape = opinionShape(votesOf(examples[0]!).length);
    return folds.map((fold) => {
      advance();
      const others = outOfFold.filter((example) => example.fold !== fold);
      return { trees: trees[fold]!, stack: fitStack(outcomes, shape, others, { epochs: recipe.stackEpochs, random }) };
    });
  });

  const members = folds.map((fold) => ({ net: nets[fold]!, specialists: specialists.map((byFold) => byFold[fold]!) }));
  return { ...vocabularies, members };
}
