import type { Rating } from './case.ts';
import { CVSS_VERSIONS, isOurScale, parseCvss, severityOfCvss, type CvssVersion } from './cvss.ts';

export type StatedRating = Rating & { version?: CvssVersion };

const VECTOR = /(?:CVSS:\d\.\d\/|\b(?=AV:))(?:[a-z]{1,3}:[a-z]{1,5}\/){5,40}[a-z]{1,3}:[a-z]{1,5}/gi;

const VERSION = String.raw`(?:version |v)?[234](?:\.[01x])?`;
const NUMBER = String.raw`(?:10(?:[.,]0)?|\d(?:[.,]\d)?)`;

// A version looks like a score, so the score is the last number, after the word "score" or a colon.
const SCORE = new RegExp(
  String.raw`\bCVSS[ :]?(?<before>${VERSION})? ?(?:(?:base )?score(?: \(?(?<between>${VERSION})\)?(?=:? \d))?(?: of| is|:| =)?|:) ?` +
    String.raw`(?<score>${NUMBER})(?![\d%]|[.,]\d|/[a-z])(?: \((?:CVSS ?)?(?<after>${VERSION})\))?`,
  'gi',
);

/** "v3" alone is 3.0 or 3.1, whose bands are the same, and gives nothing. */
function versionOf(written = ''): CvssVersion | undefined {
  const number = written.replace(/^\D+/, '');
  return number === '3' ? undefined : CVSS_VERSIONS.find((version) => version === number || version === `${number}.0`);
}

function statedScore({ 0: text, groups = {} }: RegExpExecArray): StatedRating[] {
  // "CVSS:3.1" on its own is the prefix of a vector, and names only a version.
  if (/^CVSS:\d/i.test(text) && !groups.before) return [];
  const version = versionOf(groups.before ?? groups.between ?? groups.after);
  const cvssScore = Number(groups.score?.replace(',', '.'));
  return [{ version, cvssScore, severity: severityOfCvss(cvssScore, version ?? '3.1') }];
}

/**
 * The rating that a description states, as a vector or as a CVSS score. Version 3 is preferred, and then a vector. A
 * text that states different ratings on one scale is about several cases, and gives nothing.
 */
export function statedRating(description: string): StatedRating | undefined {
  const vectors = [...description.matchAll(VECTOR)].slice(0, 20).flatMap(([vector]) => parseCvss(vector) ?? []);
  const scores = [...description.matchAll(SCORE)].flatMap(statedScore);
  // A score that names no version is most likely that of a vector which gives it.
  const ownScores = scores.filter(
    ({ version, cvssScore }) => version || !vectors.some((vector) => vector.cvssScore === cvssScore),
  );
  const isOurs = ({ version }: StatedRating): boolean => isOurScale(version);
  const kinds: StatedRating[][] = [vectors.filter(isOurs), ownScores.filter(isOurs), vectors, ownScores];
  const [first, ...others] = kinds.find((ratings) => ratings.length > 0) ?? [];
  return others.some(({ version, cvssScore }) => version === first?.version && cvssScore !== first?.cvssScore)
    ? undefined
    : first;
}
