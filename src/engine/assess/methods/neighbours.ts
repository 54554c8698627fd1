import { PrecedentError } from '../../../domain/errors.ts';
import { BAND_MIDPOINT, likeliestBand, mapBands, normaliseBands } from '../../../domain/severity.ts';
import { CLOSEST_CVES, type Match } from '../../retrieval/index.ts';
import { REVIEW_BELOW_CONFIDENCE, type Method, type MethodAnswer } from './method.ts';

// Chosen by leaving out one CVE at a time from a history of 4,928 CVEs.
const VOTERS = 20;
const SHARPNESS = 4;

/** Every band starts with the vote of a precedent this similar, so that weak precedents give a weak answer. */
const PRIOR_SIMILARITY = 0.25;

function vote(voters: readonly Match[]): Pick<MethodAnswer, 'probabilities' | 'expectedScore'> {
  const votes = mapBands(() => PRIOR_SIMILARITY ** SHARPNESS);
  let [scoreSum, weightSum] = [0, 0];
  for (const { past, similarity } of voters) {
    // Never quite 0, so that precedents with nothing in common still give a mean.
    const weight = similarity ** SHARPNESS + 1e-12;
    votes[past.severity] += weight;
    scoreSum += weight * (past.cvssScore ?? BAND_MIDPOINT[past.severity]);
    weightSum += weight;
  }
  return { probabilities: normaliseBands(votes), expectedScore: scoreSum / weightSum };
}

export const neighbours: Method = {
  name: 'neighbours',
  summary: 'A weighted vote of the closest past CVEs, by description and by code. It needs a history, and no model.',
  usesModel: 'never',
  prepare:
    ({ retriever }) =>
    async (_subject, search) => {
      const voters = (await search.closestCves(CLOSEST_CVES.counts, CLOSEST_CVES.weights)).slice(0, VOTERS);
      if (voters.length === 0 && !retriever.isComplete)
        throw new PrecedentError('failed', 'The history is still being indexed.');
      if (voters.length === 0) {
        throw new PrecedentError(
          'input',
          'The history has no rated case to compare this one with. Import past cases, or give a verdict.',
        );
      }
      const { probabilities, expectedScore } = vote(voters);
      const severity = likeliestBand(probabilities);
      const confidence = probabilities[severity];
      return {
        severity,
        expectedScore,
        probabilities,
        confidence,
        needsReview: confidence < REVIEW_BELOW_CONFIDENCE,
        precedents: voters.map((match) => search.toPrecedent(match, { fold: true })),
        notices: [],
      };
    },
};
