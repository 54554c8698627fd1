import type { LlamaModel, Token } from 'node-llama-cpp';

/** Tokenises so that only a chat template, never a case, can give the model a control token. */
export class Vocabulary {
  readonly #model: LlamaModel;
  readonly #isMarkup = new Map<Token, boolean>();

  constructor(model: LlamaModel) {
    this.#model = model;
  }

  /** Whether it shapes the conversation. llama.cpp finds those such as `<think>` even in plain text. */
  isMarkup(token: Token): boolean {
    let found = this.#isMarkup.get(token);
    if (found === undefined) {
      const { control, userDefined } = this.#model.getTokenAttributes(token);
      found = control || (userDefined && /^<.+>$/.test(this.spell([token])));
      this.#isMarkup.set(token, found);
    }
    return found;
  }

  spell(tokens: readonly Token[]): string {
    return this.#model.detokenize(tokens, true);
  }

  /** `follows` drops the space that SentencePiece puts before a text. */
  asText(text: string, follows = false): Token[] {
    const tokenise = (piece: string, trim: boolean): Token[] =>
      this.#model.tokenize(piece, false, trim ? 'trimLeadingSpace' : undefined);
    return tokenise(text, follows).flatMap((token) =>
      this.isMarkup(token) ? Array.from(this.spell([token])).flatMap((character) => tokenise(character, true)) : token,
    );
  }

  /** Pieces of template alternate with pieces of text, the template first. */
  conversation(pieces: readonly string[]): Token[] {
    const model = this.#model;
    const countMarkup = (tokens: Token[]): number => tokens.filter((token) => this.isMarkup(token)).length;
    const template = pieces.flatMap((piece, i) => (i % 2 === 0 ? model.tokenize(piece, true) : []));
    // In one piece is how the model saw text in training, so that is used unless the text would add markup.
    let tokens = model.tokenize(pieces.join(''), true);
    if (countMarkup(tokens) !== countMarkup(template)) {
      tokens = pieces.flatMap((piece, i) =>
        i % 2 === 0 ? model.tokenize(piece, true, i > 0 ? 'trimLeadingSpace' : undefined) : this.asText(piece, true),
      );
    }
    const { bos, shouldPrependBosToken } = model.tokens;
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  }
}
