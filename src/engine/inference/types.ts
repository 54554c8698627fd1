import type { Exchange, InferenceStatus } from '../../api/index.ts';

export interface PromptPart {
  text: string;
  /** A named part may be shortened, and is reported under this name. */
  name?: string;
}

export interface Prompt {
  system: string;
  /** The user's message. The parts are joined as they are, so each brings its own line breaks. */
  parts: PromptPart[];
  /** A cap on the prompt's tokens, below the context size. */
  maxTokens?: number;
}

export interface ModelRef {
  name: string;
  path: string;
}

export interface Choice {
  /** One for each label, summing to 1. */
  probabilities: number[];
  /** The probability that the reply starts with any label. Near 0, the model is not answering the question. */
  labelMass: number;
  exchange: Exchange;
}

export interface GenerateOptions {
  maxTokens: number;
  onText?: (text: string) => void;
}

/** Requests take turns. A call rejects with a `PrecedentError`, or with the signal's reason. */
export interface Inference {
  choose: (model: ModelRef, prompt: Prompt, labels: readonly string[], signal?: AbortSignal) => Promise<Choice>;
  generate: (model: ModelRef, prompt: Prompt, options: GenerateOptions, signal?: AbortSignal) => Promise<Exchange>;
  /** One embedding of length 1 for each text. */
  embed: (model: ModelRef, texts: readonly string[], signal?: AbortSignal) => Promise<Float32Array[]>;
  /** Starts the process if it is not running. */
  status: () => Promise<InferenceStatus>;
  /** Forgets which backends failed, and starts again from the fastest. */
  reset: () => Promise<InferenceStatus>;
  /** Frees a model's memory and its file, if it is loaded. */
  unload: (model: ModelRef) => Promise<void>;
  close: () => Promise<void>;
}
