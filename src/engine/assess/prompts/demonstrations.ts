import type { Field } from '../../../domain/case.ts';
import { severityName, type Band } from '../../../domain/severity.ts';
import type { Prompt, PromptPart } from '../../inference/index.ts';

type Texts = Partial<Record<Field, string>>;

const INSTRUCTION =
  'You assess software vulnerabilities. From the source code and the description of a vulnerability, judge its ' +
  'CVSS v3 base severity. The demos are past vulnerabilities with their true severities. Answer for the test case ' +
  'with one word, Low, Medium, High or Critical, and no explanation.';

/** A case's texts are parts of their own, so that they can be shortened and the layout cannot. */
function inputOf(heading: string, owner: string, { code, description }: Texts): PromptPart[] {
  return [
    { text: `${heading}:\n[Input]:\nCode:\n` },
    { text: code ?? '(none)', name: `the code of ${owner}` },
    { text: '\nDescription:\n' },
    { text: description ?? '(none)', name: `the description of ${owner}` },
    { text: '\n[Output]:' },
  ];
}

/** SVA-ICL's layout (its figure 3): an instruction, the demonstrations in the order given, then the case. */
export function demonstrationPrompt(demonstrations: readonly (Texts & { severity: Band })[], subject: Texts): Prompt {
  const demos = demonstrations.flatMap((demo, i) => [
    ...inputOf(`Demo ${i + 1}`, `demo ${i + 1}`, demo),
    { text: ` ${severityName(demo.severity)}\n\n` },
  ]);
  return { system: INSTRUCTION, parts: [...demos, ...inputOf('Test 1', 'the case', subject)] };
}
