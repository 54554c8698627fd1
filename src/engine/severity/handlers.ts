import { constants } from 'node:fs';
import { access, rename, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { CaseRecord } from '../../domain/case.ts';
import { cvssVersionOf } from '../../domain/cvss.ts';
import { inputError } from '../../domain/errors.ts';
import { defineTask, type Compute } from '../compute/index.ts';
import { readRows, withInputFiles, type Uploads } from '../datasets/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Handlers } from '../platform/index.ts';
import { fitModel, MIN_EXAMPLES } from './fitModel.ts';
import { encodeModel } from './model.ts';
import type { RatedCase } from './trainingCases.ts';

const DEFAULT_SEED = 1;

export const trainSeverityTask = defineTask(
  'train-severity',
  ({ cases, seed }: { cases: RatedCase[]; seed: number }, report) => encodeModel(fitModel(cases, seed, report)),
);

/** The bands of CVSS v2 mean something else, and None is never answered. */
function toRatedCase({ subject, rating, extra }: CaseRecord): RatedCase | undefined {
  if (!rating || rating.severity === 'none' || cvssVersionOf(rating.cvssVector ?? '') === '2.0') return undefined;
  return { subject, rating, isOtherRater: typeof extra.source === 'string' && /\b(cna|adp)\b/i.test(extra.source) };
}

function checkEnough(cases: readonly RatedCase[]): void {
  const count = new Set(cases.flatMap(({ subject }) => subject.description ?? [])).size;
  if (count < MIN_EXAMPLES) {
    throw inputError(`Training needs ${MIN_EXAMPLES} rated cases with different descriptions, and found ${count}.`);
  }
}

async function checkWritable(path: string): Promise<void> {
  if ((await stat(path).catch(() => undefined))?.isDirectory())
    throw inputError(`${path} is a folder. Name a file to write.`);
  await access(dirname(path), constants.W_OK).catch(() => {
    throw inputError(`${path} cannot be written: its folder is missing or read-only.`);
  });
}

export function severityHandlers({
  jobs,
  compute,
  uploads,
}: {
  jobs: Jobs;
  compute: Compute;
  uploads: Uploads;
}): Handlers<'train.severity'> {
  return {
    'train.severity': ({ inputs, output, seed = DEFAULT_SEED }, callSignal) =>
      withInputFiles(inputs, uploads, (files) =>
        jobs.run(
          { kind: 'train', title: 'Training a severity model', signal: callSignal },
          async ({ signal, progress }) => {
            await checkWritable(output);
            const cases: RatedCase[] = [];
            const onBytes = (done: number, total?: number): void => progress('Reading', done, total, 'bytes');
            for await (const row of readRows(files, { signal, onBytes })) {
              const rated = 'record' in row ? toRatedCase(row.record) : undefined;
              if (rated) cases.push(rated);
            }
            checkEnough(cases);
            const bytes = await compute.run(trainSeverityTask, { cases, seed }, { signal, onProgress: progress });
            // Renamed into place, so that a failed write leaves the model that was there.
            await writeFile(`${output}.partial`, bytes);
            await rename(`${output}.partial`, output);
            return { cases: cases.length, fileBytes: bytes.length };
          },
        ),
      ),
  };
}
