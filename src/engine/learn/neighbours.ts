import { indexOfTerm, unionOfTerms, type Terms } from './hash.ts';

/** An inverted index of the rare terms only. The common ones are what a parametric model already knows. */
export interface NeighbourIndex {
  terms: Terms;
  /** How many documents hold each term, or 0 where too many do. */
  frequencies: Uint8Array;
  /** Where every 16th term's documents start. */
  blockStarts: Uint32Array;
  documents: Uint16Array;
  norms: Float32Array;
}

export interface Neighbour {
  document: number;
  similarity: number;
}

export const MAX_NEIGHBOUR_DOCUMENTS = 2 ** 16;
const MAX_FREQUENCY = 255;
const BLOCK = 16;
// Stands for the common terms, so that two texts with one rare word in common are not thought identical.
const SQUARED_NORM_FLOOR = 100;

const squaredRarity = (frequency: number, documentCount: number) => (1 + Math.log(documentCount / frequency)) ** 2;

export function indexNeighbours(corpus: readonly Terms[]): NeighbourIndex {
  if (corpus.length > MAX_NEIGHBOUR_DOCUMENTS) throw new RangeError('Too many documents for a neighbour index.');
  const terms = unionOfTerms(corpus);
  const holders = Array.from(terms, (): number[] => []);
  corpus.forEach((own, document) => own.forEach((term) => holders[indexOfTerm(terms, term)]!.push(document)));
  const kept = holders.map((list) => (list.length > MAX_FREQUENCY ? [] : list));
  const blockStarts = new Uint32Array(Math.ceil(terms.length / BLOCK));
  const squares = new Float32Array(corpus.length).fill(SQUARED_NORM_FLOOR);
  let start = 0;
  kept.forEach((list, at) => {
    if (at % BLOCK === 0) blockStarts[at / BLOCK] = start;
    start += list.length;
    for (const document of list) squares[document]! += squaredRarity(list.length, corpus.length);
  });
  return {
    terms,
    frequencies: Uint8Array.from(kept, (list) => list.length),
    blockStarts,
    documents: Uint16Array.from(kept.flat()),
    norms: squares.map(Math.sqrt),
  };
}

// All zeros between searches.
const products = new Float32Array(MAX_NEIGHBOUR_DOCUMENTS);

/** The closest documents by cosine, closest first. */
export function findNeighbours(
  index: NeighbourIndex,
  query: Terms,
  count: number,
  isAllowed: (document: number) => boolean = () => true,
): Neighbour[] {
  const { frequencies, documents, norms } = index;
  const touched: number[] = [];
  let squaredNorm = SQUARED_NORM_FLOOR;
  for (const term of query) {
    const at = indexOfTerm(index.terms, term);
    const frequency = at < 0 ? 1 : frequencies[at]!;
    if (frequency === 0) continue;
    const weight = squaredRarity(frequency, Math.max(1, norms.length));
    squaredNorm += weight;
    if (at < 0) continue;
    let start = index.blockStarts[Math.floor(at / BLOCK)]!;
    for (let before = at - (at % BLOCK); before < at; before++) start += frequencies[before]!;
    for (let i = start; i < start + frequency; i++) {
      const document = documents[i]!;
      if (products[document] === 0) touched.push(document);
      products[document]! += weight;
    }
  }
  const norm = Math.sqrt(squaredNorm);
  const closest: Neighbour[] = [];
  for (const document of touched) {
    const similarity = products[document]! / (norm * norms[document]!);
    products[document] = 0;
    if (closest.length === count && similarity <= closest[count - 1]!.similarity) continue;
    if (!isAllowed(document)) continue;
    closest.splice(closest.findLastIndex((other) => other.similarity >= similarity) + 1, 0, { document, similarity });
    if (closest.length > count) closest.pop();
  }
  return closest;
}
