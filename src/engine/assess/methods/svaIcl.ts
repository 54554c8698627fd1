import { inputError } from '../../../domain/errors.ts';
import { BAND_MIDPOINT, BANDS, likeliestBand } from '../../../domain/severity.ts';
import { askBand, trimNotices } from '../askBand.ts';
import { demonstrationPrompt } from '../prompts/demonstrations.ts';
import { REVIEW_BELOW_CONFIDENCE, type Method } from './method.ts';

// The paper's best settings. Its text gives λ = 0.6, but its table 7 and its released results give 0.4.
const CANDIDATES = 10;
const WEIGHTS = { lambda: 0.4, phi: 0.7 };
const DEMONSTRATIONS = 4;

export const svaIcl: Method = {
  name: 'sva-icl',
  summary: 'The SVA-ICL paper: a language model reads the four closest cases by code, then rates this one.',
  usesModel: 'always',
  prepare({ inference, model, retriever }) {
    if (!model) throw inputError('The method sva-icl needs a language model. Add or download one under Models.');
    return async (subject, search, signal) => {
      const notices: string[] = [];
      let matches = await search.closestCases({ code: CANDIDATES }, WEIGHTS);
      if (matches.length === 0) {
        matches = await search.closestCases({ description: CANDIDATES }, WEIGHTS);
        notices.push(
          matches.length > 0
            ? 'There is no code to compare, so unlike in the paper the candidates were found by description.'
            : 'The history has no case to compare this one with, so the model saw no demonstration.',
        );
      }
      const best = matches.slice(0, DEMONSTRATIONS);
      // The most similar comes last, next to the case.
      const demonstrations = best
        .toReversed()
        .map(({ past }) => ({ ...retriever.history.textsOf(past), severity: past.severity }));
      const { probabilities, isOnTask, exchange } = await askBand(
        inference,
        model,
        demonstrationPrompt(demonstrations, subject),
        signal,
      );
      if (!isOnTask)
        notices.push(`${model.name} would rather not have answered with a band; this is the likeliest of the four.`);
      const severity = likeliestBand(probabilities);
      return {
        severity,
        expectedScore: BANDS.reduce((sum, band) => sum + probabilities[band] * BAND_MIDPOINT[band], 0),
        probabilities,
        confidence: probabilities[severity],
        needsReview: !isOnTask || probabilities[severity] < REVIEW_BELOW_CONFIDENCE,
        precedents: best.map((match) => search.toPrecedent(match, { fold: false })),
        exchange,
        notices: [...notices, ...trimNotices(exchange)],
      };
    };
  },
};
