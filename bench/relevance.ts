import { Matrix, solve } from 'ml-matrix';
import { Compute } from '../src/engine/compute/index.ts';
import { createInference } from '../src/engine/inference/index.ts';
import { Jobs } from '../src/engine/jobs/index.ts';
import { createModels } from '../src/engine/models/index.ts';
import { defaultScope, Indexes, Search, type PastCase } from '../src/engine/retrieval/index.ts';
import { openTeam, pairFeatures, type RankedMatch, type Shared } from '../src/engine/team/index.ts';
import { openWorkspace } from '../src/engine/workspace/index.ts';
import { mean, report } from './measure.ts';

const QUERIES = 1600;
const FIELDS_OF: Record<Shared, ('code' | 'description')[]> = {
  both: ['code', 'description'],
  description: ['description'],
  code: ['code'],
};

interface Pair extends RankedMatch {
  features: number[];
  sameBand: boolean;
  sameRating: boolean;
}

/** Newton's method, with a little ridge for the features that are always 0. */
function fitLogistic(pairs: readonly Pair[]): number[] {
  const x = new Matrix(pairs.map(({ features }) => features));
  const weights = Matrix.zeros(x.columns, 1);
  for (let step = 0; step < 8; step++) {
    const chances = x
      .mmul(weights)
      .to1DArray()
      .map((logit) => 1 / (1 + Math.exp(-logit)));
    const errors = Matrix.columnVector(pairs.map(({ sameRating }, at) => Number(sameRating) - chances[at]!));
    const curvature = x.transpose().mmul(x.clone().mulColumnVector(chances.map((chance) => chance * (1 - chance))));
    weights.add(solve(curvature.add(Matrix.eye(x.columns)), x.transpose().mmul(errors).sub(weights)));
  }
  return weights.to1DArray();
}

const metricsOf = ({ cvssVector }: PastCase) => cvssVector?.slice('CVSS:3.1/'.length);

/** Fits the re-ranker on half of some history CVEs, and compares the shipped one with plain similarity on the rest. */
export async function benchRelevance(folder: string): Promise<void> {
  const workspace = await openWorkspace(folder);
  const ignore = (): void => {};
  const [jobs, compute, inference] = [new Jobs(workspace.db, ignore), new Compute(), createInference({ workspace })];
  const models = createModels({ workspace, jobs, inference, emit: ignore, onEncoderChange: ignore });
  const services = { workspace, jobs, compute, inference, models };
  const { signal } = new AbortController();
  const retriever = await new Indexes({ ...services, onIndexed: ignore }).retriever(defaultScope(workspace), signal);
  const team = await openTeam({ ...services, retriever }, signal);
  const cves = [...new Map(retriever.history.all().map((past) => [past.cve, past])).values()];

  for (const [shared, fields] of Object.entries(FIELDS_OF)) {
    const queries: Pair[][] = [];
    for (const own of cves.filter(metricsOf).slice(0, QUERIES)) {
      const texts = retriever.history.textsOf(own);
      const subject = {
        id: own.id,
        cve: own.cve,
        language: own.language,
        ...Object.fromEntries(fields.map((field) => [field, texts[field]])),
      };
      const { precedents, sketch } = await team.rate(
        subject,
        await Search.start(retriever, subject, { otherCve: true }, signal),
      );
      queries.push(
        precedents
          .filter(({ past }) => metricsOf(past))
          .map((match) => ({
            ...match,
            features: pairFeatures(match.parts, sketch, match.sketch),
            sameBand: match.past.severity === own.severity,
            sameRating: metricsOf(match.past) === metricsOf(own),
          })),
      );
    }
    const fitted = fitLogistic(queries.filter((_, at) => at % 2 === 0).flat());
    console.log(`${shared}: [${fitted.map((weight) => Number(weight.toFixed(2))).join(', ')}]`);
    for (const order of ['similarity', 'relevance'] as const) {
      const top = queries
        .filter((_, at) => at % 2 === 1)
        .flatMap((pairs) => pairs.toSorted((a, b) => b[order] - a[order]).slice(0, 3));
      report(`The first three precedents by ${order}, from ${shared}`, {
        sameBandPercent: 100 * mean(top.map(({ sameBand }) => Number(sameBand))),
        sameVectorPercent: 100 * mean(top.map(({ sameRating }) => Number(sameRating))),
      });
    }
  }
  await Promise.all([jobs.close(), compute.close(), inference.close()]);
  workspace.close();
}
