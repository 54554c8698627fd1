import { setImmediate as yieldToCalls } from 'node:timers/promises';
import type { Answer, AssessOptions, EngineEvent } from '../../api/index.ts';
import { kindOf, messageOf } from '../../domain/errors.ts';
import { mapInOrder } from '../compute/index.ts';
import { findDataset, readRows, withInputFiles, type InputRow, type Uploads } from '../datasets/index.ts';
import type { Handlers } from '../platform/index.ts';
import { currentCase, queueKeys, suggestingMethod } from '../triage/index.ts';
import { answerRow } from './answerRow.ts';
import { methods } from './methods/index.ts';
import { explainRating } from './rationale.ts';
import { startRun, type RunDependencies } from './run.ts';
import { storeAnswers, storedAssessment, type CaseAnswer } from './storedAnswers.ts';

interface Dependencies extends RunDependencies {
  uploads: Uploads;
  emit: (event: EngineEvent) => void;
}

const CASES_AT_ONCE = 6;
const STORE_EVERY_MS = 500;

type Calls = 'methods.list' | `assess.${'case' | 'queue' | 'inputs' | 'rationale'}`;

export function assessHandlers({ uploads, emit, ...dependencies }: Dependencies): Handlers<Calls> {
  const { workspace, jobs } = dependencies;
  const { db } = workspace;

  /** A sample's precedents are the other samples, whatever the history. */
  const optionsIn = (dataset: string | undefined, options: AssessOptions): AssessOptions =>
    dataset && findDataset(db, dataset).isSample ? { ...options, history: [dataset] } : options;

  async function assessCase(key: number, options: AssessOptions, signal: AbortSignal) {
    const { subject, revisionId, dataset } = currentCase(workspace, key);
    const run = await startRun(dependencies, optionsIn(dataset, options), signal, true);
    const { id } = subject;
    try {
      const assessment = storedAssessment(db, run.pins, revisionId) ?? (await run.assess(subject, signal));
      const isAside = (suggestingMethod(workspace, revisionId) ?? assessment.method) !== assessment.method;
      storeAnswers(db, run.pins, [{ revisionId, answer: { id, assessment }, isAside }]);
      return { run, subject, assessment };
    } catch (error) {
      if (kindOf(error) !== 'cancelled')
        storeAnswers(db, run.pins, [{ revisionId, answer: { id, error: messageOf(error) } }]);
      throw error;
    } finally {
      emit({ type: 'changed', topic: 'suggestions' });
    }
  }

  return {
    'methods.list': () => methods.map(({ name, summary, usesModel }) => ({ name, summary, usesModel })),

    'assess.case': async ({ key, options }, signal) => (await assessCase(key, options, signal)).assessment,

    async 'assess.rationale'({ key, options, ticket }, signal) {
      const { run, subject, assessment } = await assessCase(key, options, signal);
      const onText = (text: string): void => emit({ type: 'text', ticket, text });
      return explainRating(
        { ...dependencies, history: run.context.retriever.history },
        { subject, assessment, model: options.model },
        onText,
        signal,
      );
    },

    'assess.queue': ({ dataset, options }) =>
      jobs.run({ kind: 'assess', title: `Rating ${dataset ?? 'the queue'}` }, async ({ signal, progress }) => {
        const keys = queueKeys(workspace, { dataset, show: 'open', order: 'added' });
        const run = await startRun(dependencies, optionsIn(dataset, options), signal);
        const counts = { answered: 0, failed: 0 };
        const unstored: CaseAnswer[] = [];
        let storedAt = performance.now();
        const store = (): void => {
          if (unstored.length > 0) storeAnswers(db, run.pins, unstored.splice(0));
          storedAt = performance.now();
          emit({ type: 'changed', topic: 'suggestions' });
        };
        try {
          for (const [done, key] of keys.entries()) {
            progress('Rating', done, keys.length);
            const { subject, revisionId } = currentCase(workspace, key, run.pins.asOfSeq);
            const assessment = storedAssessment(db, run.pins, revisionId);
            const answer = assessment ? { id: subject.id, assessment } : await run.answer(subject, signal);
            counts['error' in answer ? 'failed' : 'answered']++;
            unstored.push({ revisionId, answer });
            if (performance.now() - storedAt > STORE_EVERY_MS) store();
            await yieldToCalls(undefined, { signal });
          }
        } finally {
          store();
        }
        return counts;
      }),

    'assess.inputs': ({ inputs, options, ticket }, callSignal) =>
      withInputFiles(inputs, uploads, (files) =>
        jobs.run({ kind: 'assess', title: 'Rating', signal: callSignal }, async ({ signal, progress }) => {
          const run = await startRun(dependencies, options, signal);
          let done = 0;
          const answerInTurn = async (row: InputRow): Promise<Answer> => {
            await yieldToCalls();
            return answerRow(run, row, signal);
          };
          // A language model takes one case at a time, and needs every core for it.
          await mapInOrder(
            readRows(files, { signal }),
            run.context.model ? 1 : CASES_AT_ONCE,
            answerInTurn,
            (answer) => {
              emit({ type: 'answer', ticket, answer });
              progress('Rating', ++done);
            },
          );
        }),
      ),
  };
}
