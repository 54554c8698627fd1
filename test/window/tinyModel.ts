import { join } from 'node:path';
import { writeTinyLanguageModel } from '../support/tinyGguf.ts';
import { scratchFolder } from '../support/workbench.ts';

export function tinyModel(name = 'tiny') {
  const path = join(scratchFolder(), `${name}.gguf`);
  writeTinyLanguageModel(path);
  return path;
}
