import { statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCvss } from '../../src/domain/cvss.ts';
import { BANDS, mapBands } from '../../src/domain/severity.ts';
import { decide, encodeModel, fitModel, rateCase, readModel, shippedModel } from '../../src/engine/severity/index.ts';
import { makeCases, unrated } from '../support/cases.ts';
import { scratchFile } from '../support/workbench.ts';

const toRated = (record) => ({ subject: unrated(record), rating: { severity: record.severity.toLowerCase() } });
const sum = (values: object) => Object.values(values).reduce((total, value) => total + value, 0);

describe('training', () => {
  const cases = makeCases(160);
  const model = fitModel(cases.map(toRated), 1);

  test.each(['description', 'code'])('learns to rate new cases from the %s alone', (field) => {
    const fresh = makeCases(20, 2);
    const answers = fresh.map((record) => decide(rateCase(model, { [field]: record[field] }).joint).severity);
    expect(answers).toEqual(fresh.map(({ severity }) => severity.toLowerCase()));
  });

  test('knows a training function with a comment added', () => {
    expect(rateCase(model, { code: `/* Copied. */ ${cases[0].code} // end` }).isOutOfFold).toBe(true);
    expect(rateCase(model, { code: makeCases(1, 2)[0].code }).isOutOfFold).toBe(false);
  });

  test('gives the same bytes for the same seed only, and they read back', () => {
    const bytes = Buffer.from(encodeModel(model));
    expect(bytes.equals(encodeModel(fitModel(cases.map(toRated), 1)))).toBe(true);
    expect(fitModel(cases.map(toRated), 2).fingerprint).not.toBe(model.fingerprint);
    expect(rateCase(readModel(scratchFile(bytes)), cases[0]).joint.probabilities).toEqual(
      rateCase(model, cases[0]).joint.probabilities,
    );
    expect(() => readModel(scratchFile(bytes.subarray(0, bytes.length / 2)))).toThrow(/damaged/);
  });

  test('answers a training case no better than chance when its rating could only be remembered', () => {
    const twice = makeCases(120).flatMap((record, at) => {
      const names = record.description.split(', in ')[1];
      const description = `A buffer overflow in ${names} ${names.toUpperCase().replaceAll(' ', '_')}`;
      const severity = BANDS[at % 4];
      // Two CVEs with one description, whose shared names would give the rating away.
      return [1, 2].map((copy) => ({ cve: `${record.cve}${copy}`, description, severity }));
    });
    const noisy = fitModel(twice.map(toRated), 1);
    for (const subjectOf of [
      ({ description }) => ({ description }),
      ({ description }) => ({ description: `CVE-2020-1: ${description.replaceAll('.', '')}!` }),
      ({ cve, description }) => ({ cve, description: `${description} Reworded.` }),
    ]) {
      const rated = twice.map((record) => rateCase(noisy, subjectOf(record)));
      expect(rated.every(({ isOutOfFold }) => isOutOfFold)).toBe(true);
      const right = rated.filter(({ joint }, at) => decide(joint).severity === twice[at].severity);
      expect(right.length / twice.length).toBeLessThan(0.35);
    }
    // The same members do remember it when the case is not recognised.
    const disguised = twice.filter(
      ({ description, severity }) =>
        decide(rateCase(noisy, { description: `${description} Reworded.` }).joint).severity === severity,
    );
    expect(disguised.length / twice.length).toBeGreaterThan(0.45);
  });
});

describe('the shipped model', () => {
  const answer = (subject) => decide(rateCase(shippedModel(), subject).joint);

  test('is at most 20 MB', () => {
    expect(statSync('resources/severity-model.bin').size).toBeLessThanOrEqual(20_000_000);
  });

  test.each([
    [
      'SQL injection in login.php in Acme Shop 2.1 allows remote attackers to execute arbitrary SQL commands via the user parameter.',
      'AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H',
      'CWE-89',
    ],
    [
      'Cross-site scripting (XSS) in Acme Wiki 3.0 allows remote attackers to inject arbitrary web script or HTML via the q parameter.',
      'AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N',
      'CWE-79',
    ],
    [
      'The acme_ioctl function in drivers/acme/core.c in the Linux kernel allows local users to cause a denial of service (NULL pointer dereference and system crash).',
      'AV:L/AC:L/PR:L/UI:N/S:U/C:N/I:N/A:H',
      'CWE-476',
    ],
  ])('rates a textbook case: %s', (description, metrics, cwe) => {
    const { joint, weaknesses } = rateCase(shippedModel(), { description });
    expect(decide(joint).cvssVector).toBe(`CVSS:3.1/${metrics}`);
    expect(decide(joint).confidence).toBeGreaterThan(0.8);
    expect(weaknesses[cwe]).toBeGreaterThan(0.5);
  });

  test.each([
    { description: 'A vulnerability was found in the product.' },
    { description: 'Ein Pufferüberlauf ermöglicht es entfernten Angreifern, beliebigen Code auszuführen.' },
    { description: '远程攻击者可以利用缓冲区溢出执行任意代码' },
    { description: 'Add a dark mode to the settings page so that users can change the theme of the application.' },
    { description: 'We checked the page for cross-site scripting (XSS) and found none.' },
    { description: 'This is not a vulnerability. No attacker can execute arbitrary code.' },
    { code: 'hello' },
    {},
  ])('is unsure of %j', (subject) => {
    expect(answer(subject).confidence).toBeLessThan(0.4);
  });

  test('gives a band, a vector and a score that agree, whatever the text and the further evidence', () => {
    const text = fc.option(
      fc.oneof(
        fc.string({ unit: 'binary' }),
        fc.constantFrom(...makeCases(4).flatMap(({ code, description }) => [code, description])),
      ),
      { nil: undefined },
    );
    const likelihoods = fc.array(fc.double({ min: 0, max: 100, noNaN: true }), { minLength: 4, maxLength: 4 });
    fc.assert(
      fc.property(text, text, likelihoods, (description, code, evidence) => {
        const decision = decide(
          rateCase(shippedModel(), { description, code }).joint,
          mapBands((_, at) => evidence[at]),
        );
        expect(parseCvss(decision.cvssVector)).toMatchObject({
          severity: decision.severity,
          cvssScore: decision.cvssScore,
        });
        expect(decision.confidence).toBe(Math.max(...Object.values(decision.probabilities)));
        for (const shares of [decision.probabilities, ...Object.values(decision.metrics)])
          expect(sum(shares)).toBeCloseTo(1, 4);
      }),
      { seed: 1 },
    );
  });

  test("weighs evidence about the band by Bayes' rule", () => {
    const { joint } = rateCase(shippedModel(), { description: makeCases(2)[1].description });
    const odds = ({ probabilities }) => probabilities.medium / probabilities.high;
    expect(odds(decide(joint, { low: 1, medium: 6, high: 2, critical: 1 })) / odds(decide(joint))).toBeCloseTo(3, 3);
  });
});
