import { execFileSync } from 'node:child_process';
import { fuse, lexicalSimilarity, syntacticSimilarity, type CodeFeatures } from '../src/domain/similarity.ts';
import { codeFeatures } from '../src/engine/code/index.ts';
import { parseJsonLines, testDataPath } from '../test/support/testData.ts';
import { elapsedMs, mean, median, report } from './measure.ts';
import { peerPython } from './peers.ts';

const GROUP = 11;
const WEIGHTS = { lambda: 0.3, phi: 1 };

function rerank(query: CodeFeatures, candidates: CodeFeatures[]): number[] {
  return candidates
    .map(({ syntax, tokens }) =>
      fuse(
        { syntactic: syntacticSimilarity(query.syntax, syntax), lexical: lexicalSimilarity(query.tokens, tokens) },
        WEIGHTS,
      ),
    )
    .sort((a, b) => b - a);
}

/** The re-ranking step beside the paper's own, on the functions that its script lists. Neither side times parsing. */
export async function benchRerank(): Promise<void> {
  const reference = (...args: string[]): string =>
    execFileSync(peerPython(), [testDataPath('peers/reference-rerank.py'), ...args], {
      encoding: 'utf8',
      maxBuffer: 1e8,
    });
  const functions = parseJsonLines<{ code: string }>(reference('--list'));
  const features = await Promise.all(functions.map(({ code }) => codeFeatures(code, 'cpp')));
  const times: number[] = [];
  for (let i = 0; i < features.length; i += GROUP)
    times.push(await elapsedMs(() => rerank(features[i]!, features.slice(i + 1, i + GROUP))));

  const theirs = JSON.parse(reference()) as {
    msPerQuery: number;
    medianMsPerQuery: number;
    meanSequenceLength: number;
  };
  report('Re-rank 10 candidates, ours', {
    meanMs: mean(times),
    medianMs: median(times),
    meanSequenceLength: mean(features.map(({ syntax }) => syntax.length)),
  });
  report('Re-rank 10 candidates, reference', {
    meanMs: theirs.msPerQuery,
    medianMs: theirs.medianMsPerQuery,
    meanSequenceLength: theirs.meanSequenceLength,
  });
  report('Re-rank, times faster', {
    mean: theirs.msPerQuery / mean(times),
    median: theirs.medianMsPerQuery / median(times),
  });
}
