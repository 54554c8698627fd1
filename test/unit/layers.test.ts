import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/workbench.ts';

const FORBIDDEN = {
  'src/domain/up.ts': '../api/index.ts',
  'src/domain/node.ts': 'node:fs',
  'src/api/up.ts': '../engine/engine.ts',
  'src/cli/across.ts': '../engine/engine.ts',
  'src/renderer/triage/across.ts': '../../engine/engine.ts',
  'src/engine/assess/electron.ts': 'electron',
  'src/engine/assess/up.ts': '../../cli/main.ts',
  'src/engine/assess/methods/inside.ts': '../../retrieval/search.ts',
};
const ALLOWED = { 'src/engine/assess/door.ts': '../retrieval/index.ts', 'src/cli/down.ts': '../api/index.ts' };

test('the linter refuses an import that crosses the layers', () => {
  const folder = scratchFolder();
  copyFileSync('.oxlintrc.json', join(folder, '.oxlintrc.json'));
  for (const [file, target] of Object.entries({ ...FORBIDDEN, ...ALLOWED })) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), `import { thing } from '${target}';\nexport const copy = thing;\n`);
  }
  const { stdout } = spawnSync(process.execPath, [resolve('node_modules/oxlint/bin/oxlint'), '--format', 'json'], {
    cwd: folder,
    encoding: 'utf8',
  });
  const refused = JSON.parse(stdout).diagnostics.filter(({ code }) => code.includes('no-restricted-imports'));
  expect(new Set(refused.map(({ filename }) => filename))).toEqual(new Set(Object.keys(FORBIDDEN)));
});
