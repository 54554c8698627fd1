import type { CallOutput } from '../api/index.ts';
import { messageOf } from '../domain/errors.ts';
import { withTree } from './code/index.ts';
import type { Inference } from './inference/index.ts';
import type { Models } from './models/index.ts';
import type { Database, Workspace } from './workspace/index.ts';

type Findings = CallOutput<'workspace.check'>;

function integrity(db: Database): string {
  db.check();
  return db.connection.name;
}

async function grammars(): Promise<string> {
  const samples = [
    ['cpp', 'int f() { return 0; }'],
    ['solidity', 'contract C {}'],
  ] as const;
  for (const [grammar, code] of samples) {
    if (!(await withTree(code, grammar, ({ rootNode }) => !rootNode.hasError)))
      throw new Error(`The ${grammar} grammar misreads valid code.`);
  }
  return 'C, C++ and Solidity';
}

async function llamaCpp(inference: Inference): Promise<string> {
  const { backend, devices, threads, rejected } = await inference.status();
  const passedOver = rejected.map((other) => `; not ${other.backend}: ${other.reason}`).join('');
  return `${[backend, ...devices].join(', ')}, threads: ${threads}${passedOver}`;
}

/** Uses each part of the installation once. */
export async function checkInstallation(
  { db, cache }: Workspace,
  inference: Inference,
  models: Models,
): Promise<Findings> {
  const { language, codeEncoder, descriptionEncoder } = models.roles();
  const model = async (name: string | undefined, kind: 'language' | 'embedding', otherwise: string): Promise<string> =>
    name ? (await models.resolve(name, kind)).path : otherwise;
  const checks: Record<string, () => string | Promise<string>> = {
    Runtime: () =>
      `Node ${process.versions.node}, SQLite ${db.value<string>('SELECT sqlite_version()')}, sqlite-vec ${cache.value<string>('SELECT vec_version()')}`,
    Workspace: () => integrity(db),
    Cache: () => integrity(cache),
    Grammars: grammars,
    'llama.cpp': () => llamaCpp(inference),
    'Language model': () => model(language, 'language', 'none chosen'),
    'Code encoder': () => model(codeEncoder, 'embedding', 'built in'),
    'Description encoder': () => model(descriptionEncoder, 'embedding', 'built in'),
  };
  const findings: Findings = [];
  for (const [name, check] of Object.entries(checks)) {
    try {
      findings.push({ name, ok: true, detail: await check() });
    } catch (error) {
      findings.push({ name, ok: false, detail: messageOf(error) });
    }
  }
  return findings;
}
