import type { Answer } from '../../api/index.ts';
import { cvssVersionOf } from '../../domain/cvss.ts';
import type { InputRow } from '../datasets/index.ts';
import type { Run } from './run.ts';

/** Every row of a file gets an answer, if only the reason that it is no case. */
export async function answerRow(run: Run, row: InputRow, signal: AbortSignal): Promise<Answer> {
  if ('record' in row) {
    const { subject, rating, extra } = row.record;
    const answer = await run.answer(subject, signal);
    if (!rating || 'error' in answer) return answer;
    const version = rating.cvssVector === undefined ? undefined : cvssVersionOf(rating.cvssVector);
    return {
      ...answer,
      published: { ...rating, version, source: typeof extra.source === 'string' ? extra.source : undefined },
    };
  }
  const place = `${row.file ? `${row.file}, row` : 'Row'} ${row.row}`;
  if (!row.subject) return { id: row.id ?? `row-${row.row}`, error: `${place}: ${row.problem}` };
  const answer = await run.answer(row.subject, signal);
  if ('assessment' in answer)
    answer.assessment.notices.push(`Rated without a field that cannot be read: ${row.problem}`);
  return answer;
}
