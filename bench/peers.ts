import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const FOLDER = join(homedir(), '.cache', 'precedent-peers');

function installOnce(name: string, install: (folder: string) => void): string {
  const folder = join(FOLDER, name);
  const marker = join(folder, 'installed');
  if (!existsSync(marker)) {
    console.error(`Installing ${name} into ${folder}`);
    install(folder);
    writeFileSync(marker, '');
  }
  return folder;
}

/** A Python with what the peers' scripts import. */
export function peerPython(): string {
  const folder = installOnce('python', (venv) => {
    execFileSync('python3', ['-m', 'venv', venv]);
    execFileSync(join(venv, 'bin/pip'), [
      'install',
      '-q',
      'Levenshtein',
      'tree-sitter',
      'tree-sitter-cpp',
      'scikit-learn',
    ]);
  });
  return join(folder, 'bin/python');
}

/** The one that LLAMA_BENCH names, or else conda-forge's CPU build. */
export function llamaBench(): string {
  if (process.env.LLAMA_BENCH) return process.env.LLAMA_BENCH;
  const folder = installOnce('llama.cpp', (prefix) => {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'llama.cpp=*=cpu*']);
  });
  return join(folder, 'bin/llama-bench');
}
