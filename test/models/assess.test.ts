import { expect, test } from 'vitest';
import { makeCases, unrated } from '../support/cases.ts';
import { testModels } from '../support/testModels.ts';
import { openEngine } from '../support/workbench.ts';

test('a real model answers sva-icl with a band, and reads the instruction only once', async () => {
  const { importFile, assess } = await openEngine();
  await importFile(makeCases(40), 'past');
  const answers = await assess(makeCases(4, 9).map(unrated), {
    method: 'sva-icl',
    model: (await testModels()).language,
  });
  expect(answers.map(({ error }) => error)).toEqual(Array(4).fill(undefined));
  // All four demonstrations of a case have its band, so even a small model leans the right way.
  const [critical, , , low] = answers;
  expect(critical.probabilities.critical).toBeGreaterThan(low.probabilities.critical);
  expect(low.probabilities.low).toBeGreaterThan(critical.probabilities.low);
  expect(low.exchange.reusedTokens).toBeGreaterThan(50);
});

test('a real encoder finds a precedent that shares no word with the case', async () => {
  const { importFile, call, assess } = await openEngine();
  await importFile(
    [
      { id: 'crash', description: 'The server crashes, causing a denial of service.', severity: 'MEDIUM' },
      { id: 'login', description: 'Anyone can log in with no password.', severity: 'CRITICAL' },
      { id: 'markup', description: 'Script injection in a web page.', severity: 'LOW' },
    ],
    'past',
  );
  const { name } = await call('models.add', { path: (await testModels()).embedding });
  await call('models.use', { role: 'descriptionEncoder', name });
  const [{ precedents }] = await assess([{ description: 'Authentication bypass: credentials are never checked.' }]);
  expect(precedents[0].id).toBe('login');
});
