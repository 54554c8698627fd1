import type { z } from 'zod';
import type { Database } from './database.ts';

export interface Setting<T> {
  get: () => T;
  set: (value: T) => void;
}

/** One named JSON value in workspace.db. */
export function setting<T>(db: Database, name: string, schema: z.ZodType<T>, fallback: T): Setting<T> {
  return {
    get() {
      const stored = db.value<string>('SELECT value FROM settings WHERE name = ?', name);
      return stored === undefined ? fallback : schema.parse(JSON.parse(stored));
    },
    set: (value) => db.run('REPLACE INTO settings (name, value) VALUES (?, ?)', name, JSON.stringify(value)),
  };
}
