import type { CodeFeatures } from '../../domain/similarity.ts';
import { grammarOf } from '../code/index.ts';
import { fromBlob, toBlob } from '../platform/index.ts';
import type { Database } from '../workspace/index.ts';

const grammarKey = (language: string | undefined): string => grammarOf(language) ?? 'tokens';

export function readFeatures(
  cache: Database,
  codeHash: string,
  language: string | undefined,
): CodeFeatures | undefined {
  const row = cache.get<{ syntax: string; tokens: Buffer }>(
    'SELECT syntax, tokens FROM code_features WHERE code_hash = ? AND grammar = ?',
    codeHash,
    grammarKey(language),
  );
  return row && { syntax: row.syntax, tokens: fromBlob(Uint32Array, row.tokens) };
}

export function writeFeatures(
  cache: Database,
  codeHash: string,
  language: string | undefined,
  { syntax, tokens }: CodeFeatures,
): void {
  cache.run(
    'INSERT OR IGNORE INTO code_features VALUES (?, ?, ?, ?)',
    codeHash,
    grammarKey(language),
    syntax,
    toBlob(tokens),
  );
}
