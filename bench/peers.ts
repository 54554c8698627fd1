import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const VENV = join(homedir(), '.cache', 'precedent-peers', 'python');

/** A Python with what the peers' scripts import, installed on first use. */
export function peerPython(): string {
  const marker = join(VENV, 'installed');
  if (!existsSync(marker)) {
    execFileSync('python3', ['-m', 'venv', VENV]);
    execFileSync(join(VENV, 'bin/pip'), [
      'install',
      '-q',
      'Levenshtein',
      'tree-sitter',
      'tree-sitter-cpp',
      'scikit-learn',
    ]);
    writeFileSync(marker, '');
  }
  return join(VENV, 'bin/python');
}

/** The one that LLAMA_BENCH names, or else one built on the libraries that Precedent runs. */
export const llamaBench = (): string =>
  process.env.LLAMA_BENCH ?? execFileSync('bench/build-llama-bench', { encoding: 'utf8' }).trim();
