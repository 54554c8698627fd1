import { BANDS, likeliestBand, mapBands, type Band, type BandProbabilities } from '../../../domain/severity.ts';

/** A past case that the method was unsure of, put to the language model as if it were new. */
export interface Trial {
  alone: BandProbabilities;
  reply: BandProbabilities;
  truth: Band;
}

/** How a reply changes a rating: each band's probability is multiplied by (reply / its usual reply) ^ weight. */
export interface Pooling {
  weight: number;
  /** The mean log probability that the model gives each band, whatever the case: its bias, which says nothing. */
  usualLogs: Record<Band, number>;
  /** How much likelier the weight makes the trials' true bands, as a log. */
  gain: number;
}

/** A model that is certain is not that right. */
const logOf = (probability: number): number => Math.log(Math.max(probability, 1e-3));

const WEIGHTS = Array.from({ length: 41 }, (_, i) => i / 20);

/** A useless model reaches this gain by chance once in a hundred (a one-sided likelihood-ratio test). */
const CONVINCING_GAIN = 2.71;

export const likelihoodsOf = (
  reply: BandProbabilities,
  { weight, usualLogs }: Omit<Pooling, 'gain'>,
): Record<Band, number> => mapBands((band) => Math.exp(weight * (logOf(reply[band]) - usualLogs[band])));

/** The weight under which the trials' true bands are likeliest. */
export function fitPooling(trials: readonly Trial[]): Pooling {
  const usualLogs = mapBands((band) => trials.reduce((sum, { reply }) => sum + logOf(reply[band]) / trials.length, 0));
  const gainOf = (weight: number): number =>
    trials.reduce((sum, { alone, reply, truth }) => {
      const likelihoods = likelihoodsOf(reply, { weight, usualLogs });
      return (
        sum + Math.log(likelihoods[truth] / BANDS.reduce((total, band) => total + alone[band] * likelihoods[band], 0))
      );
    }, 0);
  return WEIGHTS.map((weight) => ({ weight, usualLogs, gain: gainOf(weight) })).reduce((best, next) =>
    next.gain > best.gain ? next : best,
  );
}

export const isConvincing = ({ gain }: Pooling): boolean => gain >= CONVINCING_GAIN;

export const countRight = (trials: readonly Trial[], whose: 'alone' | 'reply'): number =>
  trials.filter((trial) => likeliestBand(trial[whose]) === trial.truth).length;
