import { severityName, type Band } from '../../../domain/severity.ts';
import { decide } from '../../severity/index.ts';
import { openTeam, type TeamRating } from '../../team/index.ts';
import { withSecondOpinion, type RateAlone } from '../secondOpinion/index.ts';
import { REVIEW_BELOW_CONFIDENCE, type Method, type MethodAnswer } from './method.ts';

const PRECEDENTS_SHOWN = 10;
const UNFAMILIAR_BELOW = 0.5;

const UNFAMILIAR =
  'This case says too little, or is too unlike the vulnerabilities that Precedent knows, to rate it well.';
const STILL_LEARNING = 'Precedent is still learning from the history, so this rating may change.';

function noticesOf({ joint, shipped, familiarity, precedents }: TeamRating): string[] {
  const [before, after] = [decide(shipped).severity, decide(joint).severity];
  return [
    ...(familiarity < UNFAMILIAR_BELOW && !precedents[0]?.isSame ? [UNFAMILIAR] : []),
    ...(before === after
      ? []
      : [`Your history moves this rating from ${severityName(before)} to ${severityName(after)}.`]),
  ];
}

export const auto: Method = {
  name: 'auto',
  summary: "The shipped model, corrected by the history's precedents and habits. It needs no history and no model.",
  usesModel: 'optionally',
  async prepare(context, signal) {
    const team = await openTeam(context, signal, context.isImpatient);

    const rateAlone: RateAlone = async (subject, search) => {
      const rating = await team.rate(subject, search);
      const precedents = rating.precedents
        .slice(0, PRECEDENTS_SHOWN)
        .map((match) => ({ ...search.toPrecedent(match, { fold: true }), relevance: match.relevance }));
      const notices = team.isComplete ? noticesOf(rating) : [...noticesOf(rating), STILL_LEARNING];
      function revise(likelihoods?: Record<Band, number>): MethodAnswer {
        const decision = decide(rating.joint, likelihoods);
        return { ...decision, needsReview: decision.confidence < REVIEW_BELOW_CONFIDENCE, precedents, notices };
      }
      return { answer: revise(), revise };
    };

    return withSecondOpinion(context, rateAlone, signal);
  },
};
