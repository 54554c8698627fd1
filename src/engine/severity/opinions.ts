import { BAND_MIDPOINT, BANDS } from '../../domain/severity.ts';
import {
  netLogits,
  partsOf,
  softmax,
  sumByPart,
  treeProbabilities,
  type Net,
  type Opinions,
  type Outcomes,
  type SparseRow,
  type Trees,
} from '../learn/index.ts';
import type { Catalogue } from './catalogue.ts';
import type { Vote } from './memory.ts';

/** What every member of a reader needs to know of a text. */
export interface Reading {
  row: SparseRow;
  treeColumns: Uint32Array;
  /** The share of the text's terms that the net knows. */
  knownShare: number;
  /** The closest training cases, a list for each way of finding them. */
  votes: Vote[][];
}

/** A broad vote and one of near-copies. `prior` is what the net's own opinion weighs among the voters. */
const BALLOTS = [
  { power: 2, prior: 0.1 },
  { power: 4, prior: 0.01 },
];
const NET_TEMPERATURE = 1.25;
const TYPICAL_SCORE = 7;
const TYPICAL_KNOWN_SHARE = 0.7;

export const opinionShape = (voteLists: number) => ({
  byOutcome: 3 + voteLists,
  byPart: 2 + BALLOTS.length * voteLists,
});

export function logOf(probabilities: Float32Array, floor: number): Float32Array {
  const logs = new Float32Array(probabilities.length);
  for (let i = 0; i < logs.length; i++) logs[i] = Math.log(probabilities[i]! + floor);
  return logs;
}

/** How far the votes move each part's log-probability from the net's. */
function byBallot(
  outcomes: Outcomes,
  marginals: Float32Array,
  votes: Vote[],
  { power, prior }: (typeof BALLOTS)[number],
) {
  const sums = marginals.map((probability) => prior * probability);
  let bandTotal = prior;
  let metricTotal = prior;
  for (const { target, similarity } of votes) {
    const weight = target.weight * similarity ** power;
    const parts = partsOf(outcomes, target);
    for (let head = 0; head < parts.length; head++) sums[parts[head]!]! += weight;
    bandTotal += weight;
    if (target.outcome !== undefined) metricTotal += weight;
  }
  return sums.map((sum, part) => {
    const share = sum / (part < BANDS.length ? bandTotal : metricTotal);
    return Math.log((share + 0.02) / (marginals[part]! + 0.02));
  });
}

/** Lifts the very vectors that close cases have, the more so where the net thinks them unlikely. */
function byWholeVector(fromNet: Float32Array, votes: Vote[]): Float32Array {
  const gains = new Float32Array(fromNet.length);
  for (const { target, similarity } of votes) {
    const { outcome, weight } = target;
    if (outcome !== undefined) gains[outcome]! += (weight * similarity ** 3) / (0.03 * (fromNet[outcome]! + 1e-3));
  }
  for (let outcome = 0; outcome < gains.length; outcome++)
    if (gains[outcome]! > 0) gains[outcome] = Math.log1p(gains[outcome]!);
  return gains;
}

/** Leans towards high or low scores as the voters' mean score does. */
function byScore({ cvssScores }: Catalogue, votes: Vote[]): Float32Array {
  let excess = 0;
  let total = 0.3;
  for (const { target, similarity } of votes) {
    const score = target.outcome === undefined ? BAND_MIDPOINT[BANDS[target.group]!] : cvssScores[target.outcome]!;
    excess += target.weight * similarity * (score - TYPICAL_SCORE);
    total += target.weight * similarity;
  }
  const leanings = new Float32Array(cvssScores.length);
  for (let i = 0; i < leanings.length; i++) leanings[i] = ((excess / total) * (cvssScores[i]! - TYPICAL_SCORE)) / 2;
  return leanings;
}

/** What a member's first level says, given a specialist's trees. It hears no vote from the fold that it never saw. */
export function opinionsOf(catalogue: Catalogue, net: Net, fold: number, reading: Reading): (trees: Trees) => Opinions {
  const { outcomes } = catalogue;
  const logits = netLogits(net, reading.row);
  for (let outcome = 0; outcome < logits.length; outcome++) logits[outcome]! /= NET_TEMPERATURE;
  const fromNet = softmax(logits);
  const marginals = sumByPart(outcomes, fromNet);
  const netLogs = logOf(marginals, 1e-3);
  const voteLists = reading.votes.map((votes) => votes.filter((vote) => vote.fold !== fold));
  const logs = logOf(fromNet, 1e-7);
  const byOutcome = [
    logs,
    // Lets the pool trust the net less on text that it knows less of.
    logs.map((log) => log * (reading.knownShare - TYPICAL_KNOWN_SHARE)),
    byWholeVector(fromNet, voteLists[0]!),
    ...voteLists.map((votes) => byScore(catalogue, votes)),
  ];
  const ballots = voteLists.flatMap((votes) => BALLOTS.map((ballot) => byBallot(outcomes, marginals, votes, ballot)));
  return (trees) => {
    const treeLogs = logOf(treeProbabilities(outcomes, trees, reading.treeColumns), 1e-3);
    return { byOutcome, byPart: [netLogs, treeLogs.map((log, part) => log - netLogs[part]!), ...ballots] };
  };
}
