import type { Assessment, Exchange } from '../../api/index.ts';
import type { Subject } from '../../domain/case.ts';
import { inputError } from '../../domain/errors.ts';
import { severityName } from '../../domain/severity.ts';
import type { History } from '../retrieval/index.ts';
import { compactPrompt } from './prompts/compact.ts';
import type { RunDependencies } from './run.ts';

const MAX_REPLY_TOKENS = 200;

/** Has the language model put the evidence for a rating into words. Its reply never changes the rating. */
export async function explainRating(
  { inference, models, history }: Pick<RunDependencies, 'inference' | 'models'> & { history: History },
  {
    subject,
    assessment,
    model = models.roles().language,
  }: { subject: Subject; assessment: Assessment; model?: string | null },
  onText: (text: string) => void,
  signal: AbortSignal,
): Promise<Exchange> {
  if (!model) throw inputError('A rationale needs a language model. Add or download one under Models.');
  const { severity, cvssVector, precedents } = assessment;
  const question = [
    `The new case is rated ${severityName(severity)}${cvssVector ? ` (${cvssVector})` : ''}.`,
    'In three sentences at most, say what supports this rating and what speaks against it.',
    precedents.length > 0 ? 'Cite each past case that you use by its number, like [1].' : '',
  ];
  const prompt = compactPrompt(history, precedents, subject, question.join(' ').trim());
  return inference.generate(
    await models.resolve(model, 'language'),
    prompt,
    { maxTokens: MAX_REPLY_TOKENS, onText },
    signal,
  );
}
