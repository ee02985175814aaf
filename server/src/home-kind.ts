// Whether a home's company is on the embedded Supabase or a hosted one.
// Its folders are named after the database's ids, so two companies would take each other's for their own.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import type { Config } from './config.ts'
import { Problem } from './domain/problem.ts'
import type { Home } from './home.ts'

const kindOf = ({ hosted }: Config): string => (hosted ? 'hosted' : 'embedded')

function notedKind(home: Home): string {
  return existsSync(home.kind) ? readFileSync(home.kind, 'utf8') : ''
}

/** What to say when the settings are for the other kind. Otherwise null. */
export function kindMismatch(config: Config): string | null {
  const { home, dotenvFile } = config
  const noted = notedKind(home)
  if (!noted || noted === kindOf(config)) return null
  return config.hosted
    ? `${home.root} holds the projects of a company on the embedded Supabase. Set ECHELON_HOME to a new folder, and restore a backup there if you want to bring them along.`
    : `${home.root} belongs to a company on a hosted Supabase, and neither the environment nor ${dotenvFile} sets SUPABASE_DB_URL. Run this in the folder that holds your .env, or name that file in ECHELON_ENV_FILE. For a separate company, set ECHELON_HOME to a new folder.`
}

/** A home may change its kind until it has worked on a project. */
export function settleKind(config: Config): void {
  const { home } = config
  const mismatch = kindMismatch(config)
  if (mismatch && existsSync(home.mirrors) && readdirSync(home.mirrors).length > 0)
    throw new Problem(mismatch)
  if (notedKind(home) !== kindOf(config)) writeFileSync(home.kind, kindOf(config))
}
