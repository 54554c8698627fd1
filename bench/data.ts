import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTestData } from '../test/support/testData.ts';

export interface Row {
  id: string;
  cve: string;
  description: string;
  code?: string;
  language?: string;
  cwe?: string[];
  severity: string;
  cvssVector?: string;
  source: string;
}

export const fileOf = (name: string): string => `data/severity/${name}.jsonl.gz`;

export const oneRowEachCve = (name: string): Row[] => [
  ...new Map(readTestData<Row>(fileOf(name)).map((row) => [row.cve, row])).values(),
];

export function writeRows(folder: string, name: string, rows: readonly object[]): string {
  const path = join(folder, `${name}.jsonl`);
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return path;
}
