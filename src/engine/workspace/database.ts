import { closeSync, openSync } from 'node:fs';
import Sqlite from 'better-sqlite3';

/** A connection that prepares each statement once. Rows are typed by the caller, as SQLite cannot. */
export class Database {
  readonly connection: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();

  constructor(path: string) {
    // The code under review is secret. SQLite gives its journal files the same mode.
    closeSync(openSync(path, 'a', 0o600));
    this.connection = new Sqlite(path, { timeout: 10_000 });
    try {
      this.connection.pragma('journal_mode = WAL');
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  #prepare(sql: string): Sqlite.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.connection.prepare(sql)));
    return statement;
  }

  run(sql: string, ...parameters: unknown[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.#prepare(sql).run(...parameters);
    return { changes, id: Number(lastInsertRowid) };
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#prepare(sql)
      .pluck(false)
      .get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepare(sql)
      .pluck(false)
      .all(...parameters) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    return this.#prepare(sql)
      .pluck()
      .get(...parameters) as Value | undefined;
  }

  /** The first column of every row. */
  values<Value>(sql: string, ...parameters: unknown[]): Value[] {
    return this.#prepare(sql)
      .pluck()
      .all(...parameters) as Value[];
  }

  /** Takes the write lock at the start: a reader that asks for it later fails rather than waits. */
  write<T>(work: () => T): T {
    return this.connection.transaction(work).immediate();
  }

  close(): void {
    this.connection.close();
  }
}

/** A row in which SQL's NULL has become an absent field. */
export type WithoutNulls<Row> = { [K in keyof Row as null extends Row[K] ? never : K]: Row[K] } & {
  [K in keyof Row as null extends Row[K] ? K : never]?: NonNullable<Row[K]>;
};

export function withoutNulls<Row extends object>(row: Row): WithoutNulls<Row> {
  const kept: Record<string, unknown> = {};
  for (const name in row) if (row[name] !== null) kept[name] = row[name];
  return kept as WithoutNulls<Row>;
}
