import { BANDS } from '../../domain/severity.ts';
import { defineTask } from '../compute/index.ts';
import { sumByPart, type Terms } from '../learn/index.ts';
import { rateCase, shippedModel, type Identity, type Rated } from '../severity/index.ts';

/** What the shipped model makes of a case. Cases are compared, and a team is learnt from, through these. */
export interface Sketch {
  /** The probability of each band, and then of each value of each base metric. */
  marginals: Float32Array;
  weaknesses: Record<string, number>;
  words: Terms;
  isOutOfFold: boolean;
}

export const toSketch = ({ joint, weaknesses, words, isOutOfFold }: Rated): Sketch => ({
  marginals: sumByPart(joint.catalogue.outcomes, joint.probabilities),
  weaknesses,
  words,
  isOutOfFold,
});

export const bandsOf = ({ marginals }: Sketch): Float32Array => marginals.slice(0, BANDS.length);

export const sketchTask = defineTask('sketch', (cases: Identity[]) =>
  cases.map((identity) => toSketch(rateCase(shippedModel(), identity, { isHasty: true }))),
);
