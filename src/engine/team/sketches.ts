import { forEachBatch, type Compute } from '../compute/index.ts';
import type { History, PastCase } from '../retrieval/index.ts';
import type { Workspace } from '../workspace/index.ts';
import { readFit, writeFits } from './fits.ts';
import { sketchTask, type Sketch } from './sketch.ts';

export type Sketchable = Pick<PastCase, 'key' | 'cve' | 'codeHash' | 'descriptionHash'>;

const BATCH_SIZE = 500;
const MAX_INLINE = 200;
const MAX_REMEMBERED = 20_000;

// The functions of a CVE share its description, and beside that their code says little.
const nameOf = ({ cve = '', descriptionHash, codeHash }: Sketchable): string =>
  descriptionHash ? `sketch/description/${descriptionHash}/${cve}` : `sketch/code/${codeHash}/${cve}`;

/** The sketches of past cases, made once for each text. */
export class Sketches {
  readonly #cache: Workspace['cache'];
  readonly #compute: Compute;
  readonly #remembered = new Map<string, Sketch>();

  constructor({ cache }: Workspace, compute: Compute) {
    this.#cache = cache;
    this.#compute = compute;
  }

  async of(
    history: History,
    cases: readonly Sketchable[],
    { signal, onProgress }: { signal?: AbortSignal; onProgress?: (done: number, total: number) => void } = {},
  ): Promise<Sketch[]> {
    const found = new Map<string, Sketch>();
    const missing = new Map<string, Sketchable>();
    for (const past of cases) {
      const name = nameOf(past);
      const sketch = this.#remembered.get(name) ?? readFit<Sketch>(this.#cache, name);
      if (sketch) found.set(name, sketch);
      else missing.set(name, past);
    }

    let done = 0;
    await forEachBatch([...missing], { size: BATCH_SIZE, concurrency: this.#compute.threads }, async (batch) => {
      const identities = batch.map(([, past]) => {
        const { description, code } = history.textsOf(past);
        return description ? { cve: past.cve, description } : { cve: past.cve, code };
      });
      const sketches = await this.#compute.run(sketchTask, identities, { signal, inline: missing.size <= MAX_INLINE });
      const named = batch.map(([name], at) => [name, sketches[at]!] as const);
      writeFits(this.#cache, named);
      for (const [name, sketch] of named) found.set(name, sketch);
      onProgress?.((done += batch.length), missing.size);
    });

    if (this.#remembered.size > MAX_REMEMBERED) this.#remembered.clear();
    for (const [name, sketch] of found) this.#remembered.set(name, sketch);
    return cases.map((past) => found.get(nameOf(past))!);
  }
}
