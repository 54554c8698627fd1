import { TOKEN_TYPE, writeGguf, type Metadata, type Tensor } from './ggufWriter.ts';

const WIDTH = 64;
const HIDDEN = 64;

const CHAT_TEMPLATE =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

export interface TinyOptions {
  seed?: number;
  /** Replaces entries of the header. `undefined` removes one. */
  metadata?: Partial<Metadata>;
}

/** Makes tensors of seeded random weights. A normalisation's weights are 1. */
function tensorMaker(seed: number): (name: string, ...shape: number[]) => Tensor {
  let state = seed;
  const random = (): number => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32 - 0.5;
  return (name, ...shape) => {
    const length = shape.reduce((product, size) => product * size);
    const values = Float32Array.from({ length }, () => (name.endsWith('norm.weight') ? 1 : random() / 2));
    return { name, shape, values };
  };
}

/** GPT-2 spells each byte with a printable character. */
function byteTokens(): string[] {
  let spare = 256;
  return Array.from({ length: 256 }, (_, byte) => {
    const isPrintable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    return String.fromCharCode(isPrintable ? byte : spare++);
  });
}

function shapeOf(architecture: string, contextTokens: number): Metadata {
  return {
    'general.architecture': architecture,
    'general.file_type': 0,
    [`${architecture}.context_length`]: contextTokens,
    [`${architecture}.embedding_length`]: WIDTH,
    [`${architecture}.feed_forward_length`]: HIDDEN,
    [`${architecture}.block_count`]: 1,
    [`${architecture}.attention.head_count`]: 1,
  };
}

function write(path: string, metadata: Partial<Metadata>, tensors: Tensor[]): void {
  const entries = Object.entries(metadata).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]));
  writeGguf(path, Object.fromEntries(entries) as Metadata, tensors);
}

/** A one-layer Llama that reads a byte a token, so every label takes several. Its answers are noise. */
export function writeTinyLanguageModel(path: string, { seed = 1, metadata }: TinyOptions = {}): void {
  // llama.cpp wants at least one merge, so two NUL bytes make a token.
  const plain = [...byteTokens(), 'ĀĀ'];
  const control = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];
  const tokens = [...plain, ...control, '<think>', '</think>'];
  const typeOf = (token: string): number =>
    plain.includes(token) ? TOKEN_TYPE.normal : control.includes(token) ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined;
  const tensor = tensorMaker(seed);
  const header = {
    ...shapeOf('llama', 8192),
    'llama.attention.layer_norm_rms_epsilon': { float: 1e-5 },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'gpt-2',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': Int32Array.from(tokens, typeOf),
    'tokenizer.ggml.merges': ['Ā Ā'],
    'tokenizer.ggml.bos_token_id': tokens.indexOf('<|endoftext|>'),
    'tokenizer.ggml.eos_token_id': tokens.indexOf('<|im_end|>'),
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': CHAT_TEMPLATE,
  };
  write(path, { ...header, ...metadata }, [
    tensor('token_embd.weight', WIDTH, tokens.length),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => tensor(`${name}.weight`, WIDTH)),
    ...['q', 'k', 'v', 'output'].map((name) => tensor(`blk.0.attn_${name}.weight`, WIDTH, WIDTH)),
    ...['gate', 'up'].map((name) => tensor(`blk.0.ffn_${name}.weight`, WIDTH, HIDDEN)),
    tensor('blk.0.ffn_down.weight', HIDDEN, WIDTH),
    tensor('output.weight', WIDTH, tokens.length),
  ]);
}

/** A one-layer BERT with mean pooling, which reads a character a token and gives 64 dimensions. */
export function writeTinyEmbeddingModel(path: string, { seed = 2, metadata }: TinyOptions = {}): void {
  const contextTokens = 4096;
  const control = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'];
  const characters = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i));
  const tokens = [...control, ...characters, ...characters.map((character) => `▁${character}`)];
  const tensor = tensorMaker(seed);
  const layer = (name: string, ...shape: number[]): Tensor[] => [
    tensor(`${name}.weight`, ...shape),
    tensor(`${name}.bias`, shape.at(-1)!),
  ];
  const header = {
    ...shapeOf('bert', contextTokens),
    'bert.attention.layer_norm_epsilon': { float: 1e-12 },
    'bert.attention.causal': false,
    'bert.pooling_type': 1,
    'tokenizer.ggml.model': 'bert',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': Int32Array.from(tokens, (_, id) => TOKEN_TYPE[control[id] ? 'control' : 'normal']),
    'tokenizer.ggml.token_type_count': 2,
    'tokenizer.ggml.padding_token_id': 0,
    'tokenizer.ggml.unknown_token_id': 1,
    'tokenizer.ggml.bos_token_id': 2,
    'tokenizer.ggml.seperator_token_id': 3,
    'tokenizer.ggml.mask_token_id': 4,
  };
  write(path, { ...header, ...metadata }, [
    tensor('token_embd.weight', WIDTH, tokens.length),
    tensor('token_types.weight', WIDTH, 2),
    tensor('position_embd.weight', WIDTH, contextTokens),
    ...['token_embd_norm', 'blk.0.attn_output_norm', 'blk.0.layer_output_norm'].flatMap((name) => layer(name, WIDTH)),
    ...['q', 'k', 'v', 'output'].flatMap((name) => layer(`blk.0.attn_${name}`, WIDTH, WIDTH)),
    ...layer('blk.0.ffn_up', WIDTH, HIDDEN),
    ...layer('blk.0.ffn_down', HIDDEN, WIDTH),
  ]);
}
