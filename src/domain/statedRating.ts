import type { Rating } from './case.ts';
import { CVSS_VERSIONS, parseCvss, severityOfCvss, type CvssVersion } from './cvss.ts';

export type StatedRating = Rating & { version?: CvssVersion };

const VECTOR = /(?:CVSS:\d\.\d\/|\b(?=AV:))(?:[a-z]{1,3}:[a-z]{1,5}\/){5,40}[a-z]{1,3}:[a-z]{1,5}/gi;

// The word "score" must come before the number, or the version in "CVSS 3.1" would be taken for one.
const SCORE =
  /\bCVSS[ :]?(?:v?([234])(?:\.([01]))? )?(?:base )?score(?: of| is|:| =)? ?(10(?:\.0)?|\d(?:\.\d)?)(?![\d%]|\.\d)/gi;

function versionOf(major: string | undefined, minor: string | undefined): CvssVersion | undefined {
  // "v3" alone is 3.0 or 3.1, whose bands are the same.
  return CVSS_VERSIONS.find((version) => version === `${major}.${minor ?? (major === '3' ? '?' : '0')}`);
}

/**
 * The rating that a description states, as a vector or as a CVSS score. Version 3 is preferred, being ours. A text
 * that states different ratings in one version is about several cases, and gives nothing.
 */
export function statedRating(description: string): StatedRating | undefined {
  const vectors = [...description.matchAll(VECTOR)].slice(0, 20).flatMap(([vector]) => parseCvss(vector) ?? []);
  const scores = [...description.matchAll(SCORE)].map(([, major, minor, score]): StatedRating => {
    const version = versionOf(major, minor);
    return { version, cvssScore: Number(score), severity: severityOfCvss(Number(score), version ?? '3.1') };
  });
  const stated: StatedRating[] = vectors.length > 0 ? vectors : scores;
  const first = stated.find(({ version }) => !version || version.startsWith('3')) ?? stated[0];
  return stated.some(({ version, cvssScore }) => version === first?.version && cvssScore !== first?.cvssScore)
    ? undefined
    : first;
}
