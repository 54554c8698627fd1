import type { ReaderRecipe } from './fitReader.ts';

// Chosen by grouped cross-validation in the training files, within a model file of 20 MB.

export const DESCRIPTION_RECIPE: ReaderRecipe = {
  netVocabulary: { maxTerms: 68_000, minWeight: 1.5 },
  treeVocabulary: { maxTerms: 8000, minWeight: 3 },
  net: { width: 32, embeddingRate: 0.25, outputRate: 0.01, dropout: 0.2 },
  epochs: { broad: 2, emphasised: 4 },
  netCodeWeight: 1.5,
  specialists: [
    // Flaws in native code.
    {
      share: ({ likeness }) => likeness,
      codeWeight: 3,
      trees: { treeCount: 400, leafCount: 64, rate: 0.05, ridge: 1, columnShare: 0.3 },
    },
    // Everything else, as it is rated lately.
    {
      share: ({ recency }) => 0.15 + 0.85 * recency,
      codeWeight: 1,
      trees: { treeCount: 300, leafCount: 56, rate: 0.12, ridge: 1.5, columnShare: 0.3 },
    },
  ],
  stackEpochs: 4,
};

export const CODE_RECIPE: ReaderRecipe = {
  netVocabulary: { maxTerms: 24_000, minWeight: 1.5 },
  treeVocabulary: { maxTerms: 6000, minWeight: 3 },
  net: { width: 16, embeddingRate: 0.03, outputRate: 0.005, dropout: 0.3 },
  epochs: { broad: 2, emphasised: 0 },
  netCodeWeight: 1,
  specialists: [
    {
      share: () => 1,
      codeWeight: 1,
      trees: { treeCount: 150, leafCount: 32, rate: 0.04, ridge: 3, columnShare: 0.15 },
    },
  ],
  stackEpochs: 8,
};
