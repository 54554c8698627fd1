import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { inputError, PrecedentError } from '../../domain/errors.ts';

export interface Migration {
  version: number;
  up: (db: Sqlite.Database) => void;
}

const versionOf = (db: Sqlite.Database): number => db.pragma('user_version', { simple: true }) as number;

/** Another engine would go on writing the old schema, so a migration needs the file to itself. */
function takeAlone(db: Sqlite.Database): void {
  db.pragma('locking_mode = EXCLUSIVE');
  try {
    db.exec('BEGIN EXCLUSIVE; COMMIT');
  } catch (cause) {
    throw new PrecedentError('failed', 'This workspace needs an upgrade. Close Precedent wherever it is open.', {
      cause,
    });
  }
}

/** Brings a database to the latest version, after a backup. Returns whether it must be opened again to share it. */
export async function migrate(db: Sqlite.Database, migrations: readonly Migration[]): Promise<boolean> {
  const found = versionOf(db);
  const latest = migrations.at(-1)?.version ?? 0;
  if (found === latest) return false;
  if (found > latest) {
    throw inputError(
      `${db.name} is from a newer Precedent (format ${found}; this one reads ${latest}). Update Precedent.`,
    );
  }
  if (found > 0) {
    takeAlone(db);
    const backups = join(dirname(db.name), 'backups');
    mkdirSync(backups, { recursive: true, mode: 0o700 });
    await db.backup(join(backups, `workspace-format-${found}.db`));
  }
  db.transaction(() => {
    // Read again under the lock: two engines may have found the same empty file.
    for (const migration of migrations.filter(({ version }) => version > versionOf(db))) {
      migration.up(db);
      db.pragma(`user_version = ${migration.version}`);
    }
  }).immediate();
  return found > 0;
}
