import { Template } from '@huggingface/jinja';

/** Lays out one question as pieces of template and pieces of text by turns, the template first. */
export type ChatFormat = (system: string, user: string) => string[];

export interface ChatSource {
  template?: string;
  bos: string;
  eos: string;
}

// The template is rendered once around these, so that it never runs on a case.
const SYSTEM = '\uE000system\uE000';
const USER = '\uE000user\uE000';
const SLOTS = new RegExp(`(${SYSTEM}|${USER})`);

const PLAIN = `${USER}\n\nAnswer:`;

/** Today's date would change the prompt, and so the answer, from one day to the next. */
const FIXED_DATE: Record<string, string> = { '%Y': '2025', '%m': '01', '%d': '01', '%b': 'Jan', '%B': 'January' };

function render({ template, bos, eos }: ChatSource, messages: { role: string; content: string }[]): string | undefined {
  if (!template) return undefined;
  try {
    const text = new Template(template.replaceAll('strftime_now', 'strftime_fixed')).render({
      messages,
      add_generation_prompt: true,
      bos_token: bos,
      eos_token: eos,
      enable_thinking: false,
      thinking: false,
      thinking_budget: 0,
      strftime_fixed: (format: string) => format.replace(/%\w/g, (field) => FIXED_DATE[field] ?? '00'),
    });
    return messages.every(({ content }) => text.split(content).length === 2) ? text : undefined;
  } catch {
    // Templates raise an error at a role that they lack.
    return undefined;
  }
}

/** Some templates open a thought whatever they are told. The answer must be the next token. */
function closeThought(text: string): string {
  if (/<think>\s*$/.test(text)) return `${text.trimEnd()}\n\n</think>\n\n`;
  if (text.endsWith('<|start|>assistant')) return `${text}<|channel|>final<|message|>`;
  return text;
}

/** `opening` is put in the model's mouth, as the start of its reply. */
export function chatFormat(source: ChatSource, opening = ''): ChatFormat {
  const user = { role: 'user', content: USER };
  const layOut = (text: string): string[] => closeThought(text + opening).split(SLOTS);
  const withSystem = render(source, [{ role: 'system', content: SYSTEM }, user]);
  const userAlone = render(source, [user]) ?? PLAIN;
  return (system, message) => {
    if (system && withSystem) {
      return layOut(withSystem).map((piece) => (piece === SYSTEM ? system : piece === USER ? message : piece));
    }
    return layOut(userAlone).map((piece) => (piece !== USER ? piece : system ? `${system}\n\n${message}` : message));
  };
}
