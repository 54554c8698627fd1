import { relative } from 'node:path';
import type { Assessment } from '../src/api/index.ts';
import type { Subject } from '../src/domain/case.ts';
import { askBand } from '../src/engine/assess/askBand.ts';
import { compactPrompt } from '../src/engine/assess/prompts/compact.ts';
import { BAND_QUESTION } from '../src/engine/assess/secondOpinion/ask.ts';
import { createInference } from '../src/engine/inference/index.ts';
import { defaultScope, History } from '../src/engine/retrieval/index.ts';
import { openWorkspace } from '../src/engine/workspace/index.ts';
import { parseJsonLines, readTestData, scoreSeverity, stripped, testDataPath } from '../test/support/testData.ts';
import { fileOf, writeRows, type Row } from './data.ts';
import { timeAnswers, type TimedAnswer } from './engine.ts';
import { elapsedMs, mean, report } from './measure.ts';
import { scratch } from './scratch.ts';

const CASES = 50;

const assessmentsOf = (timed: TimedAnswer[]): Assessment[] =>
  timed.map(({ answer }) => {
    if ('error' in answer) throw new Error(`${answer.id} failed: ${answer.error}`);
    return answer.assessment;
  });

/** Puts every case to the model as `auto` would put an unsure one. The first is the warm-up. */
async function timeCompactPrompts(
  folder: string,
  path: string,
  subjects: Subject[],
  ratings: Assessment[],
): Promise<{ ms: number; tokens: number }[]> {
  const workspace = await openWorkspace(folder);
  const inference = createInference({ workspace });
  const history = new History(workspace, defaultScope(workspace));
  const timed = [];
  for (const [i, subject] of subjects.entries()) {
    const startedAt = performance.now();
    const prompt = compactPrompt(history, ratings[i - 1]?.precedents ?? [], subject, BAND_QUESTION);
    const { exchange } = await askBand(inference, { name: path, path }, prompt, new AbortController().signal);
    timed.push({ ms: performance.now() - startedAt, tokens: exchange.promptTokens });
  }
  await inference.close();
  workspace.close();
  return timed.slice(1);
}

/** `auto` beside `sva-icl`, on the same model and cases. */
export async function benchLlm(workspace: string, model: string): Promise<void> {
  const gold = relative(
    testDataPath('.'),
    writeRows(scratch, 'gold', readTestData<Row>(fileOf('dev')).slice(0, CASES)),
  );
  const subjects = [{ id: 'warm-up', description: 'A buffer overflow.' }, ...parseJsonLines<Subject>(stripped(gold))];
  const casesPath = writeRows(scratch, 'cases', subjects);
  const scoreOf = (timed: TimedAnswer[]): object => {
    const answers = assessmentsOf(timed).map(({ severity }, i) => ({ id: timed[i]!.answer.id, severity }));
    const { accuracy, mcc, missing } = scoreSeverity(gold, writeRows(scratch, 'answers', answers));
    return { accuracy, mcc, missing };
  };

  const paper = await timeAnswers(workspace, casesPath, { method: 'sva-icl', model });
  const paperMs = mean(paper.map(({ ms }) => ms));
  report('sva-icl, a case', {
    meanMs: paperMs,
    ...scoreOf(paper),
    meanTokens: mean(assessmentsOf(paper).map(({ exchange }) => exchange?.promptTokens ?? 0)),
  });

  const alone = await timeAnswers(workspace, casesPath, { method: 'auto' });
  const ratings = assessmentsOf(alone);
  const compact = await timeCompactPrompts(workspace, model, subjects, ratings);
  const compactMs = mean(compact.map(({ ms }) => ms));
  report('Compact prompt, a case', {
    meanMs: compactMs,
    meanTokens: mean(compact.map(({ tokens }) => tokens)),
    timesFaster: paperMs / compactMs,
  });

  const trustingMs = mean(alone.map(({ ms }, i) => ms + (ratings[i]!.needsReview ? compact[i]!.ms : 0)));
  const unsureShare = mean(ratings.map(({ needsReview }) => Number(needsReview)));
  report('auto asking about every unsure case, a case', {
    meanMs: trustingMs,
    unsureShare,
    timesFaster: paperMs / trustingMs,
  });

  const withModel = (): Promise<TimedAnswer[]> => timeAnswers(workspace, casesPath, { method: 'auto', model });
  report('auto with this model, the first time, measuring included', { seconds: (await elapsedMs(withModel)) / 1000 });
  const later = await withModel();
  const laterMs = mean(later.map(({ ms }) => ms));
  const answers = assessmentsOf(later);
  const notice = answers.find(({ needsReview }) => needsReview)?.notices.at(-1);
  report('auto with this model, a case', {
    meanMs: laterMs,
    ...scoreOf(later),
    asked: answers.filter(({ exchange }) => exchange).length,
    timesFaster: paperMs / laterMs,
    notice,
  });
}
