import type { LlamaModel, Token } from 'node-llama-cpp';
import type { Exchange } from '../../../api/index.ts';
import { inputError, PrecedentError } from '../../../domain/errors.ts';
import type { Choice, GenerateOptions, Prompt } from '../types.ts';
import { chatFormat, type ChatFormat, type ChatSource } from './chatFormat.ts';
import { labelMasses, spellingsOf } from './labels.ts';
import { Reader, type Detail, type Next } from './reader.ts';
import { fitPrompt } from './trim.ts';
import { Vocabulary } from './vocabulary.ts';

/** A reply that is no label only shows what the model did instead, so it gets about 2% of the prompt's time. */
const STRAY_REPLY = { leastTokens: 2, mostTokens: 8, promptTokensEach: 500 };
/** Fewer say more about overheads than about speed. */
const MEASURABLE_TOKENS = 32;

interface Question {
  tokens: Token[];
  first: Next;
  finish: (reply: Token[]) => Exchange;
}

/** A loaded language model. It always takes the likeliest token. */
export class LanguageModel {
  name = '';
  promptTokensPerSecond: number | undefined;
  readonly #model: LlamaModel;
  readonly #reader: Reader;
  readonly #vocabulary: Vocabulary;
  readonly #contextTokens: number;
  #format: ChatFormat;

  private constructor(model: LlamaModel, reader: Reader, contextTokens: number, source: ChatSource) {
    this.#model = model;
    this.#reader = reader;
    this.#vocabulary = new Vocabulary(model);
    this.#contextTokens = contextTokens;
    this.#format = chatFormat(source);
  }

  static async create(model: LlamaModel, contextTokens: number): Promise<LanguageModel> {
    const { bosString, eosString } = model.tokens;
    const template = model.fileInfo.metadata.tokenizer.chat_template;
    const source = { template, bos: bosString ?? '', eos: eosString ?? '' };
    const created = new LanguageModel(model, await Reader.create(model, contextTokens), contextTokens, source);
    if (await created.#opensThoughts()) created.#format = chatFormat(source, '<think>');
    return created;
  }

  /** Some reasoning models open a thought by themselves, which their template does not show. */
  async #opensThoughts(): Promise<boolean> {
    const opening = this.#model.tokenize('<think>', true);
    if (opening.length !== 1) return false;
    const tokens = this.#vocabulary.conversation(this.#format('', 'Is 91 a prime number?'));
    return (await this.#reader.next(tokens, 'token', new AbortController().signal)).token === opening[0];
  }

  async choose(prompt: Prompt, labels: readonly string[], signal: AbortSignal): Promise<Choice> {
    if (labels.length === 0 || labels.includes('') || new Set(labels).size < labels.length) {
      throw inputError('The labels to choose from must differ, and none may be empty.');
    }
    const spellings = spellingsOf(labels, (text) => this.#vocabulary.asText(text, true));
    const replyTokens = Math.max(STRAY_REPLY.mostTokens, ...spellings.map(({ tokens }) => tokens.length));
    const question = await this.#ask(prompt, replyTokens, 'likeliest', signal);
    const { probabilities: likeliest } = question.first;
    const hasEveryLabel = labels.every((_, at) =>
      spellings.some(({ label, tokens }) => label === at && likeliest.has(tokens[0]!)),
    );

    const masses = await labelMasses(labels.length, spellings, async (path, isNeeded) => {
      if (path.length === 0 && hasEveryLabel) return likeliest;
      const detail = isNeeded ? 'all' : 'likeliest';
      return (await this.#reader.next([...question.tokens, ...path], detail, signal)).probabilities;
    });
    const labelMass = masses.reduce((sum, mass) => sum + mass, 0);
    if (Number.isNaN(labelMass)) {
      throw new PrecedentError(
        'failed',
        `${this.name} gave probabilities that are not numbers. Its file may be damaged.`,
      );
    }

    const strayTokens = Math.max(STRAY_REPLY.leastTokens, question.tokens.length / STRAY_REPLY.promptTokensEach);
    const reply: Token[] = [];
    for await (const token of this.#reply(question, replyTokens, signal)) {
      reply.push(token);
      const open = spellings.filter(({ tokens }) => reply.every((said, i) => said === tokens[i]));
      if (open.length === 1 && open[0]!.tokens.length === reply.length) break;
      if (open.length === 0 && reply.length >= Math.min(strayTokens, STRAY_REPLY.mostTokens)) break;
    }
    const probabilities = masses.map((mass) => (labelMass > 0 ? mass / labelMass : 1 / labels.length));
    return { probabilities, labelMass, exchange: question.finish(reply) };
  }

  async generate(prompt: Prompt, { maxTokens, onText }: GenerateOptions, signal: AbortSignal): Promise<Exchange> {
    // A small context must still have room for the question.
    const replyTokens = Math.min(maxTokens, Math.floor(this.#contextTokens / 2));
    const question = await this.#ask(prompt, replyTokens, 'token', signal);
    const reply: Token[] = [];
    let sent = 0;
    const send = (text: string): void => {
      if (text.length > sent) onText?.(text.slice(sent));
      sent = Math.max(sent, text.length);
    };
    for await (const token of this.#reply(question, replyTokens, signal)) {
      reply.push(token);
      // The rest of an unfinished character may come with the next token.
      send(this.#vocabulary.spell(reply).replace(/\uFFFD+$/, ''));
    }
    const exchange = question.finish(reply);
    send(exchange.reply);
    return exchange;
  }

  async #ask(prompt: Prompt, replyTokens: number, detail: Detail, signal: AbortSignal): Promise<Question> {
    const startedAt = performance.now();
    const vocabulary = this.#vocabulary;
    // node-llama-cpp keeps one cell free, and beyond that drops the oldest tokens without a word.
    const maxTokens = Math.min(prompt.maxTokens ?? Infinity, this.#contextTokens - 1 - replyTokens);
    const { message, tokens, trims } = fitPrompt(prompt.parts, maxTokens, {
      text: (text) => vocabulary.asText(text, true),
      spell: (kept) => vocabulary.spell(kept),
      prompt: (text) => vocabulary.conversation(this.#format(prompt.system, text)),
    });
    const reusedTokens = this.#reader.reusable(tokens);
    const first = await this.#reader.next(tokens, detail, signal);
    const readTokens = tokens.length - reusedTokens;
    if (readTokens >= MEASURABLE_TOKENS)
      this.promptTokensPerSecond = (1000 * readTokens) / (performance.now() - startedAt);
    await this.#reader.saveState();
    const finish = (reply: Token[]): Exchange => ({
      model: this.name,
      prompt: this.#format(prompt.system, message).join(''),
      reply: vocabulary.spell(reply),
      promptTokens: tokens.length,
      reusedTokens,
      trims,
      elapsedMs: performance.now() - startedAt,
    });
    return { tokens, first, finish };
  }

  async *#reply({ tokens, first }: Question, maxTokens: number, signal: AbortSignal): AsyncGenerator<Token> {
    const read = [...tokens];
    for (let count = 0; count < maxTokens; count++) {
      const { token } = count === 0 ? first : await this.#reader.next(read, 'token', signal);
      if (this.#model.isEogToken(token)) return;
      yield token;
      read.push(token);
    }
  }
}
