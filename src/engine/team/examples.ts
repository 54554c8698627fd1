import { BANDS } from '../../domain/severity.ts';
import type { LayerExample } from './layer.ts';
import type { PastRating } from './ratings.ts';
import { bandsOf, type Sketch } from './sketch.ts';
import { layerCaseOf, throughStage, type Stage } from './stages.ts';

/** Each rating beside what the stages below would have answered without knowing it. */
export const layerExamples = (
  ratings: readonly PastRating[],
  sketches: readonly Sketch[],
  below: readonly Stage[],
): LayerExample[] =>
  ratings.map((rating, at) => {
    const layerCase = layerCaseOf(rating, sketches[at]!);
    const bands = below.reduce(
      (before, stage) => throughStage(stage, layerCase, before, layerCase.identity),
      bandsOf(sketches[at]!),
    );
    return { ...layerCase, bands, band: BANDS.indexOf(rating.severity) };
  });
