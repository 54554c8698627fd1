import { createHash } from 'node:crypto';
import type { ReportProgress } from '../compute/index.ts';
import { MAX_NEIGHBOUR_DOCUMENTS, pack, seededRandom, type Random } from '../learn/index.ts';
import { fitCatalogue, type Catalogue } from './catalogue.ts';
import { fitReader } from './fitReader.ts';
import { fitLikeness, likenessOf } from './likeness.ts';
import { memorise, recall } from './memory.ts';
import { MODEL_FORMAT, type SeverityModel } from './model.ts';
import { CODE_RECIPE, DESCRIPTION_RECIPE } from './recipes.ts';
import { listSeen } from './seen.ts';
import { assignFolds, codeExamples, descriptionExamples, type Example, type RatedCase } from './trainingCases.ts';
import { votesOnCode } from './views.ts';
import { fitWeaknessModel } from './weakness.ts';

/** The fewest texts of a field to learn from. */
export const MIN_EXAMPLES = 100;

interface Training {
  catalogue: Catalogue;
  random: Random;
  report: ReportProgress;
}

const memoriseWeightiest = (examples: readonly Example[]) =>
  memorise(
    examples
      .filter(({ isOtherRater }) => !isOtherRater)
      .sort((a, b) => b.emphasis - a.emphasis)
      .slice(0, MAX_NEIGHBOUR_DOCUMENTS),
  );

function logPriorOf({ outcomes }: Catalogue, examples: readonly Example[]): Float32Array {
  const counts = new Float32Array(outcomes.count).fill(0.5);
  for (const { target } of examples) if (target.outcome !== undefined) counts[target.outcome]! += target.weight;
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => Math.log(count / total));
}

function fitDescription(examples: Example[], { catalogue, random, report }: Training): SeverityModel['description'] {
  const likeness = fitLikeness(examples, random);
  for (const example of examples) {
    example.likeness = example.subject.code ? 1 : likenessOf(likeness, example.words);
    example.emphasis = example.isOtherRater ? 0.25 : Math.min(1, 0.1 + 0.6 * example.recency + example.likeness);
  }
  const memory = memoriseWeightiest(examples);
  const reader = fitReader(DESCRIPTION_RECIPE, {
    catalogue,
    examples,
    votesOf: ({ words, fold }) => [recall(memory, words, fold)],
    random,
    onProgress: (done, total) => report('Learning from descriptions', done, total),
  });
  return { ...reader, memory, likeness };
}

function fitCode(
  examples: Example[],
  description: SeverityModel['description'],
  { catalogue, random, report }: Training,
): SeverityModel['code'] {
  const memories = { code: memoriseWeightiest(examples), description: description.memory };
  const fitted = fitReader(CODE_RECIPE, {
    catalogue,
    examples,
    votesOf: (example) => votesOnCode(memories, example.subject.code!, example, example.fold),
    random,
    onProgress: (done, total) => report('Learning from code', done, total),
  });
  return { ...fitted, memory: memories.code, logPrior: logPriorOf(catalogue, examples) };
}

/** The same cases in the same order, and the same seed, give the same model. */
export function fitModel(rated: readonly RatedCase[], seed: number, report: ReportProgress = () => {}): SeverityModel {
  report('Reading the texts', 0, 1);
  const cases = assignFolds(rated, seed);
  const catalogue = fitCatalogue(cases.map(({ rating }) => rating));
  const training = { catalogue, random: seededRandom(seed), report };
  const described = descriptionExamples(catalogue, cases);
  const description = fitDescription(described, training);
  const coded = codeExamples(catalogue, cases);
  const learnt = {
    catalogue,
    logPrior: logPriorOf(catalogue, described),
    seen: listSeen(cases),
    description,
    code: coded.length < MIN_EXAMPLES ? undefined : fitCode(coded, description, training),
    weakness: fitWeaknessModel(described, training.random),
  };
  const fingerprint = createHash('sha256').update(pack(learnt)).digest('hex').slice(0, 16);
  return { format: MODEL_FORMAT, fingerprint, ...learnt };
}
