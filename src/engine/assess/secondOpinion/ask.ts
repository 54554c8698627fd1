import type { Subject } from '../../../domain/case.ts';
import type { Band } from '../../../domain/severity.ts';
import type { ModelRef } from '../../inference/index.ts';
import type { Search } from '../../retrieval/index.ts';
import { askBand, type BandReply } from '../askBand.ts';
import type { MethodAnswer, RunContext } from '../methods/method.ts';
import { compactPrompt } from '../prompts/compact.ts';

export interface FirstOpinion {
  answer: MethodAnswer;
  /** The answer after further evidence about the band. */
  revise: (likelihoods: Record<Band, number>) => MethodAnswer;
}

/** Rates a case without a language model. A case of the history must be rated as if it were not in it. */
export type RateAlone = (subject: Subject, search: Search, signal: AbortSignal) => Promise<FirstOpinion>;

export const BAND_QUESTION =
  'What is the severity of the new case? Answer with one word: Low, Medium, High or Critical.';

/** The model is not told the first opinion, which it would only repeat. */
export const askAbout = (
  { inference, retriever }: RunContext,
  model: ModelRef,
  subject: Subject,
  { precedents }: MethodAnswer,
  signal: AbortSignal,
): Promise<BandReply> =>
  askBand(inference, model, compactPrompt(retriever.history, precedents, subject, BAND_QUESTION), signal);
