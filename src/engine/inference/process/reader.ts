import type { LlamaContextSequence, LlamaModel, Token } from 'node-llama-cpp';

export interface Next {
  /** The likeliest token. */
  token: Token;
  /** Over the whole vocabulary, when asked for. */
  probabilities?: Map<Token, number>;
}

const GIGABYTE = 2 ** 30;

/** A batch cannot be interrupted. A CPU gains little from a large one, so a large model gets a small one. */
function batchTokensFor(model: LlamaModel): number {
  if (model.gpuLayers > 0) return 2048;
  return model.size < GIGABYTE / 2 ? 512 : model.size < 2 * GIGABYTE ? 256 : 128;
}

/** A model's context. It remembers what it has read, and reads only what differs. */
export class Reader {
  readonly #sequence: LlamaContextSequence;

  private constructor(sequence: LlamaContextSequence) {
    this.#sequence = sequence;
  }

  static async create(model: LlamaModel, contextTokens: number): Promise<Reader> {
    const context = await model.createContext({
      contextSize: contextTokens,
      batchSize: Math.min(contextTokens, batchTokensFor(model)),
      threads: model.llama.maxThreads,
      // On, unless the backend lacks it for this model and would hand attention to the CPU.
      flashAttention: 'auto',
    });
    return new Reader(context.getSequence({ checkpoints: { max: 4 } }));
  }

  /** How many of these tokens need no reading. The last is always read, for what follows it. */
  reusable(tokens: Token[]): number {
    return this.#sequence.compareContextTokens(tokens.slice(0, -1)).firstDifferentIndex;
  }

  /** A recurrent model cannot step back, except to a state that was saved. For others this does nothing. */
  saveState(): Promise<void> {
    return this.#sequence.takeCheckpoint();
  }

  async next(tokens: Token[], probabilities: boolean, signal: AbortSignal): Promise<Next> {
    const sequence = this.#sequence;
    const { batchSize } = sequence.context;
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    const unread = tokens.slice(sequence.nextTokenIndex);
    while (unread.length > batchSize) {
      signal.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(unread.splice(0, batchSize));
    }
    signal.throwIfAborted();
    // At temperature 0 no sampler cuts the distribution; at any other, top-k and top-p would.
    const generateNext = { token: true, probabilities, options: { temperature: 0 } };
    const results = await sequence.controlledEvaluate([...unread.slice(0, -1), [unread.at(-1)!, { generateNext }]]);
    const { token, probabilities: found } = results.at(-1)?.next ?? {};
    if (token === undefined || token === null) throw new Error('llama.cpp gave no next token.');
    return { token, probabilities: found };
  }
}
