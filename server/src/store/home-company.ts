// Which company a home serves: on the embedded Supabase or a hosted one, and in which database.
// Its folders are named after the database's ids, so two companies would take each other's for their own.
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import type { Config } from '../config/config.ts'
import { Problem } from '../domain/problem.ts'
import type { Home } from '../config/home.ts'
import { identityOf } from '../config/host-name.ts'
import { namesInSync } from '../system/paths.ts'
import { writeWholeSync } from '../system/write-whole.ts'
import type { Sql } from './database.ts'

type Settings = Pick<Config, 'home' | 'hosted'>

const kindOf = ({ hosted }: Settings): string => (hosted ? 'hosted' : 'embedded')

function noted(home: Home): { kind?: string; uid?: string } {
  const [kind, uid] = existsSync(home.kind) ? readFileSync(home.kind, 'utf8').trim().split(' ') : []
  return { kind, uid }
}

export function noteCompany(settings: Settings, uid: string = ''): void {
  writeWholeSync(settings.home.kind, `${kindOf(settings)} ${uid}`.trim())
}

/** What to say when the settings are for the other kind. Otherwise null. */
export function kindMismatch(config: Config): string | null {
  const { home, dotenv } = config
  const { kind } = noted(home)
  if (!kind || kind === kindOf(config)) return null
  return config.hosted
    ? `${home.root} holds the projects of a company on the embedded Supabase. Set ECHELON_HOME to a new folder, and restore a backup there if you want to bring them along.`
    : `${home.root} belongs to a company on a hosted Supabase, and neither the environment nor ${dotenv.file} sets SUPABASE_DB_URL. Run this in the folder that holds your .env, or name that file in ECHELON_ENV_FILE. For a separate company, set ECHELON_HOME to a new folder.`
}

/** A home may change its kind until it has worked on a project. */
export function settleKind(config: Config): void {
  refuseOtherKind(config)
  if (noted(config.home).kind !== kindOf(config)) noteCompany(config)
}

function refuseOtherKind(config: Config): void {
  const mismatch = kindMismatch(config)
  if (mismatch && namesInSync(config.home.mirrors).length > 0) throw new Problem(mismatch)
}

/** A home may change its database, too, until it has worked on a project. */
export async function settleCompany(config: Config, sql: Sql): Promise<void> {
  await refuseOtherCompany(config, sql)
  const uid = await companyUid(sql)
  if (noted(config.home).uid !== uid) noteCompany(config, uid)
}

export async function refuseOtherCompany(config: Config, sql: Sql): Promise<void> {
  const { home } = config
  if (namesInSync(home.mirrors).length === 0) return
  refuseOtherKind(config)
  const { uid } = noted(home)
  if (uid ? uid === (await companyUid(sql)) : !config.hosted || (await hasWorkedFor(config, sql))) return
  const database = config.hosted ? 'the Supabase project that SUPABASE_DB_URL names' : home.database
  throw new Problem(
    `${home.root} holds the projects of another company than the one in ${database}, and the two would mix their work. ` +
      'Set ECHELON_HOME to a new folder for this company, or go back to the database that this folder served.',
  )
}

/** Undefined in a database that has not been migrated so far. */
export async function companyUid(sql: Sql): Promise<string | undefined> {
  if ((await sql.query(`select where to_regclass('public.company') is not null`)).length === 0)
    return undefined
  const [row] = await sql.query<{ uid: string | null }>(
    `select to_jsonb(company) ->> 'uid' as uid from public.company`,
  )
  return row?.uid ?? undefined
}

/** For a home with no uid noted: the database has it as a host, or has a run that delivered one of its commits. */
async function hasWorkedFor(config: Config, sql: Sql): Promise<boolean> {
  const { home } = config
  // A restored home that was never started is no host yet.
  if (!existsSync(home.host)) return (await sql.query('select from public.projects limit 1')).length > 0
  const commits = namesInSync(home.mirrors).flatMap((name) =>
    namesInSync(path.join(home.mirrors, name, 'refs/kept')),
  )
  const signs = await sql.query(
    `select from public.hosts where folder_id = $1 union all select from public.runs where commit = any ($2) limit 1`,
    [identityOf(config).folderId, commits],
  )
  return signs.length > 0
}
