// Applies supabase/migrations, and records them where the Supabase CLI does, so that either may do it.
import { readdir, readFile } from 'node:fs/promises'
import path from 'node:path'
import { Problem } from '../domain/problem.ts'
import { MIGRATIONS } from '../system/installation.ts'
import { takeLock, type Transaction } from './database.ts'

export async function listMigrations(): Promise<{ version: string; name: string; file: string }[]> {
  return (await readdir(MIGRATIONS)).sort().flatMap((file) => {
    const [, version, name] = /^(\d+)_(.*)\.sql$/.exec(file) ?? []
    return version && name ? [{ version, name, file: path.join(MIGRATIONS, file) }] : []
  })
}

export async function lockMigrations(sql: Transaction): Promise<void> {
  await takeLock(sql, 'echelon migrations')
}

/** To be called in a transaction. `only` limits it to these versions. */
export async function migrate(sql: Transaction, only?: string[]): Promise<void> {
  const migrations = await listMigrations()

  await lockMigrations(sql)
  const applied = await sql.query<{ version: string; name: string | null }>(`
      create schema if not exists supabase_migrations;
      create table if not exists supabase_migrations.schema_migrations (
        version text primary key, statements text[], name text);
      select version, name from supabase_migrations.schema_migrations`)
  // The table is shared with whatever else lives in the Supabase project. Echelon's own are known by name.
  const latest = migrations.at(-1)?.version ?? ''
  const newer = applied.find(({ version, name }) => name?.startsWith('echelon_') && version > latest)
  if (newer) {
    throw new Problem(
      `The database was migrated by a newer Echelon (migration ${newer.version}). Upgrade Echelon; nothing was changed.`,
    )
  }
  for (const { version, name, file } of migrations) {
    if (applied.some((row) => row.version === version) || only?.includes(version) === false) continue
    await sql.query(await readFile(file, 'utf8'))
    await sql.query('insert into supabase_migrations.schema_migrations (version, name) values ($1, $2)', [
      version,
      name,
    ])
  }
}
