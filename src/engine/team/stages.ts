import { BANDS } from '../../domain/severity.ts';
import type { PastCase } from '../retrieval/index.ts';
import type { Identity } from '../severity/index.ts';
import { traitsOf } from './habits.ts';
import { applyLayer, type Layer, type LayerCase } from './layer.ts';
import type { RankedMatch } from './precedents.ts';
import { bandsOf, type Sketch } from './sketch.ts';
import type { Sketchable } from './sketches.ts';

/** One source of ratings. */
export interface Source {
  layer?: Layer;
  /** How many ratings the layer was fitted to. */
  size: number;
  /** Scales the votes of its precedents. */
  trust: number;
  holds: (past: PastCase) => boolean;
}

/** Sources that correct the same answer side by side. Each stage corrects the answer of the one before it. */
export type Stage = Source[];

export const layerCaseOf = (past: Sketchable & { cwe?: string[]; project?: string }, sketch: Sketch): LayerCase => ({
  identity: { cve: past.cve, description: past.descriptionHash, code: past.codeHash },
  traits: traitsOf(sketch, past),
  words: sketch.words,
});

/** The mean of a stage's layers, by their sizes. */
export function throughStage(
  stage: Stage,
  layerCase: LayerCase,
  bands: Float32Array,
  ratedCase: Identity,
): Float32Array {
  const total = stage.reduce((sum, { layer, size }) => sum + (layer ? size : 0), 0);
  if (total === 0) return bands;
  const mean = new Float32Array(bands.length);
  for (const { layer, size } of stage) {
    if (layer)
      applyLayer(layer, layerCase, bands, ratedCase).forEach((share, band) => (mean[band]! += (share * size) / total));
  }
  return mean;
}

interface Voter {
  band: number;
  weight: number;
  /** What the models make of the voter's own case. */
  expected: Float32Array;
}

/** Scales each band by how often the voters have it against how often the models expect them to. */
function afterVotes(bands: Float32Array, voters: readonly Voter[]): Float32Array {
  const scaled = bands.map((probability, band) => {
    let observed = probability;
    let expected = probability + 1e-12;
    for (const voter of voters) {
      if (voter.band === band) observed += voter.weight;
      expected += voter.weight * voter.expected[band]!;
    }
    return (probability * observed) / expected;
  });
  const total = scaled.reduce((sum, value) => sum + value, 0);
  return scaled.map((value) => value / total);
}

/**
 * The probability of each band after every stage. A precedent votes in its own source's stage, so that published
 * ratings cannot undo a habit that the verdicts have shown since.
 */
export function throughStages(
  stages: readonly Stage[],
  own: LayerCase,
  shipped: Float32Array,
  precedents: readonly RankedMatch[],
): Float32Array {
  let bands = shipped;
  let waiting = precedents.map((match) => ({
    match,
    layerCase: layerCaseOf(match.past, match.sketch),
    expected: bandsOf(match.sketch),
  }));
  for (const stage of stages) {
    bands = throughStage(stage, own, bands, own.identity);
    const voters: Voter[] = [];
    const later: typeof waiting = [];
    for (const { match, layerCase, expected: before } of waiting) {
      const expected = throughStage(stage, layerCase, before, own.identity);
      const source = stage.find(({ holds }) => holds(match.past));
      const band = BANDS.indexOf(match.past.severity);
      if (!source) later.push({ match, layerCase, expected });
      else if (match.isSame) voters.push({ band, weight: match.weight, expected: bands });
      else voters.push({ band, weight: source.trust * match.weight, expected });
    }
    bands = afterVotes(bands, voters);
    waiting = later;
  }
  return bands;
}
