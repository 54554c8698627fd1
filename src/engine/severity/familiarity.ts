import { groupOf } from '../learn/index.ts';
import { bandProbabilities, type Joint } from './decide.ts';
import { BANDS } from '../../domain/severity.ts';

/** Words that name a flaw, an attack or a harm. "Vulnerability" and "security issue" name none. */
const FACT = new RegExp(
  [
    'overflow|underflow|over-?read|overrun|overwrit|out.of.(bound|range|memory)|\\boob|bounds|off.by.|after.free|\\buaf\\b',
    'double.free|dereferenc|\\bnull|pointer|uninitiali|corrupt|leak|\\brace\\b|deadlock|\\bmemory|\\bheap|buffer|by.zero',
    'infinite|recursion|assert|segv|segfault|segmentation|crash|panic|\\bhang|denial|\\b(re|d)?dos\\b|exhaust|confusion',
    'inject|\\bxss|cross.site|[cxs]srf|\\bxxe|external entit|traversal|deseriali|forge(?!t)|spoof|redirect|\\bsqli?\\b|pollution',
    'smuggl|hijack|clickjack|symlink|bypass|escalat|elevat|privilege|authenticat|authori[sz]|permission|access.control',
    'credential|password|plain.?text|clear.?text|crypt|certificate|disclos|expos|sensitive|execut(?!ive)|\\brce\\b|arbitrary',
    'attacker|malicious|crafted|untrusted|saniti[sz]|validat|mishandl|improper|insecure|insufficient|unchecked|tamper',
    'invalid|abort|incorrect|evasion|predictable|unexpected|unintended|inclusion|upload|sandbox|hard.?coded|truncat',
    'confidentiality|integrity|(?<!general )availability|reentran|side.channel|man.in.the.middle|backdoor|linux kernel|cwe-\\d',
  ].join('|'),
  'i',
);

/** A short text that says there is no flaw. A disputed advisory says so too, but after describing one. */
const DENIAL =
  /\b(not an? (security |real )?(vulnerability|issue|bug|flaw)|no (known |security )?(vulnerabilit|flaw)|found (none|nothing)|no security impact|(is|as) a false positive)/i;
const isDenial = (description: string): boolean =>
  description.length < 250 && DENIAL.test(description) && !/disputed|note:/i.test(description);

const ramp = (value: number, from: number, to: number) => Math.min(1, Math.max(0, (value - from) / (to - from)));

/** From 0 to 1. Another language has few known terms, and other text no fact and no likely weakness. */
export function descriptionFamiliarity(description: string, knownShare: number, likeliestWeakness: number): number {
  if (isDenial(description)) return 0;
  const hasFacts = FACT.test(description) ? 1 : ramp(likeliestWeakness, 0.2, 0.6);
  return hasFacts * ramp(knownShare, 0.2, 0.4);
}

/** From 0 to 1. Prose and a stray line have few known terms. */
export const codeFamiliarity = (knownCount: number, knownShare: number): number =>
  ramp(knownCount, 10, 35) * ramp(knownShare, 0.25, 0.4);

const MOST_DOUBT = 0.8;

/** Moves the bands towards even odds as familiarity falls. */
export function withDoubt(joint: Joint, familiarity: number): Joint {
  const doubt = MOST_DOUBT * (1 - familiarity);
  if (doubt === 0) return joint;
  const bands = bandProbabilities(joint);
  const probabilities = joint.probabilities.map((probability, outcome) => {
    const bandProbability = bands[BANDS[groupOf(joint.catalogue.outcomes, outcome)]!];
    return probability * (1 - doubt + doubt / (BANDS.length * bandProbability));
  });
  return { ...joint, probabilities };
}
