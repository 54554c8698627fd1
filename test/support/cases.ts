/** A seeded generator of numbers from 0 to 1. */
export function seededRandom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export const WEAKNESSES = [
  {
    severity: 'CRITICAL',
    flaw: 'A stack buffer overflow lets remote attackers execute arbitrary code through a long request',
    body: (name) => `char buffer[64];\n  strcpy(buffer, ${name}->path);\n  return dispatch(buffer);`,
  },
  {
    severity: 'HIGH',
    flaw: 'A use after free lets local users gain privileges through a race on close',
    body: (name) => `kfree(${name});\n  if (${name}->owner) {\n    notify(${name}->owner);\n  }\n  return 0;`,
  },
  {
    severity: 'MEDIUM',
    flaw: 'A null pointer dereference causes a crash when a crafted file is opened',
    body: (name) => `for (int i = 0; i < count; i++) {\n    total += lookup(${name}, i)->size;\n  }\n  return total;`,
  },
  {
    severity: 'LOW',
    flaw: 'Uninitialised padding discloses a few bytes of memory to an administrator',
    body: (name) => `struct info out;\n  out.kind = ${name}->kind;\n  return copy_out(&out, sizeof out);`,
  },
];

/** Made-up rated cases. The weakness, and with it the band, goes round the four; the names are random. */
export function makeCases(count, seed = 1) {
  const random = seededRandom(seed);
  const word = () => Array.from({ length: 7 }, () => 'bcdfglmnprstaeiou'[Math.floor(random() * 17)]).join('');
  return Array.from({ length: count }, (_, i) => {
    const { severity, flaw, body } = WEAKNESSES[i % WEAKNESSES.length];
    const [product, name, argument] = [word(), word(), word()];
    return {
      id: `case-${seed}-${i}`,
      cve: `CVE-${3000 + seed}-${1000 + i}`,
      language: 'c',
      description: `${flaw}, in ${name} of ${product}.`,
      code: `int ${name}(struct item *${argument}) {\n  ${body(argument)}\n}`,
      severity,
    };
  });
}

export const unrated = ({ severity: _severity, cvssScore: _score, cvssVector: _vector, ...subject }) => subject;

export const toJsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
