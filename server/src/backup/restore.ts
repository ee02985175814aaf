import { rm } from 'node:fs/promises'
import path from 'node:path'
import type { Logger } from 'pino'
import type { Config } from '../config/config.ts'
import { type Home, homeAt } from '../config/home.ts'
import { companyUid, noteCompany } from '../store/home-company.ts'
import { lockMigrations } from '../store/migrate.ts'
import { freePort } from '../system/ports.ts'
import { type Database, openDatabase, type Sql } from '../store/database.ts'
import { installJobQueue } from '../store/jobs.ts'
import { LIVE } from '../store/runs.ts'
import { startApi } from '../supabase/embedded/api.ts'
import { startPostgres } from '../supabase/embedded/postgres.ts'
import { createKeys, readKeys, writeKeys } from '../supabase/keys.ts'
import { unpack, verify } from './archive.ts'
import { claimEmptyHome, letPostgresThrough, moveIn } from './empty-home.ts'
import { readJournal, updateJournal } from './journal.ts'
import { loadDatabase, refuseUsedDatabase } from './load.ts'
import { type Manifest, PARTS, readManifest } from './manifest.ts'
import { relocateFiles, relocateRows } from './relocate.ts'
import { markWorktreesRestored } from './worktrees.ts'

export interface Restored {
  manifest: Manifest
  liveRuns: { id: number; title: string }[]
  /** The chairman's own repositories, which no archive holds. */
  ownProjects: { name: string; path: string }[]
}

/** Puts the company together beside the home's contents, and moves it in only once it is whole. */
export async function restoreCompany(
  config: Config,
  file: string,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<Restored> {
  const { home, hosted } = config
  await using undo = new AsyncDisposableStack()
  const folder = await claimEmptyHome(home, { archive: file, signal }, undo)
  await verify(file, signal)
  await unpack(file, folder, signal)
  const manifest = await readManifest(folder, file)
  const draft = homeAt(path.join(folder, PARTS.home))
  await markWorktreesRestored(draft.root)
  await relocateFiles(draft.root, { from: manifest.root, to: home.root }, manifest.links)
  await letPostgresThrough(folder, draft.root)

  await using running = new AsyncDisposableStack()
  const database = hosted
    ? running.adopt(openDatabase(hosted.dbUrl), (open) => open.close())
    : await foundDatabase(draft, log, running)
  if (hosted) await rm(draft.keys, { force: true })
  const uid =
    (await loadedEarlier(database, home, manifest)) ??
    (await loadRows(database, config, { folder, manifest, log, signal }))
  const found = await survey(database)
  await running.disposeAsync()

  noteCompany({ home: draft, hosted }, uid)
  await moveIn(draft, home)
  return { manifest, ...found }
}

/** A hosted database keeps the rows of a restore that was killed after its commit. */
function loadedEarlier(database: Database, home: Home, manifest: Manifest): Promise<string | undefined> {
  const loaded = readJournal(home)?.loaded
  return database.transaction(async (sql) => {
    // Waits for a commit that is still under way.
    await lockMigrations(sql)
    const isThis = loaded?.createdAt === manifest.createdAt && loaded.uid === (await companyUid(sql))
    return isThis ? loaded.uid : undefined
  })
}

/** Returns the company's uid. It is a new one, because the original's data folders hold work that it knows nothing of. */
async function loadRows(
  database: Database,
  { home, hosted }: Config,
  { folder, manifest, log, signal }: { folder: string; manifest: Manifest; log: Logger; signal: AbortSignal },
): Promise<string> {
  await refuseUsedDatabase(database, manifest)
  await installJobQueue(database, log)
  const uid = crypto.randomUUID()
  await database.transaction(async (sql) => {
    await loadDatabase(sql, { folder, manifest, hosted: hosted !== null })
    await relocateRows(sql, { from: manifest.root, to: home.root })
    // The first server to start takes over all that was theirs.
    await sql.query(
      'update public.projects set host = null, home = null; update public.runs set host = null; delete from public.hosts',
    )
    await sql.query('update public.company set uid = $1', [uid])
    await halt(sql, manifest)
    signal.throwIfAborted()
    updateJournal(home, { loaded: { uid, createdAt: manifest.createdAt } })
  })
  return uid
}

/** An embedded Supabase with Auth's tables and none of Echelon's. */
async function foundDatabase(home: Home, log: Logger, undo: AsyncDisposableStack): Promise<Database> {
  // With the old port and password, this home would adopt the original's Postgres if that were still up.
  const fresh = createKeys(await freePort())
  const keys = { ...fresh, ...readKeys(home), dbUrl: fresh.dbUrl }
  writeKeys(home, keys)
  const { url } = undo.adopt(await startPostgres(home, keys, log, { tied: true }), (postgres) =>
    postgres.stop(),
  )
  const database = undo.adopt(openDatabase(url), (open) => open.close())
  await (await startApi(url, keys, database)).close()
  return database
}

async function halt(sql: Sql, { createdAt }: Manifest): Promise<void> {
  await sql.query(`update public.company set halted = concat_ws(' It was halted then: ', $1::text, halted)`, [
    `Restored from a backup made at ${createdAt}. Whatever was done after that may be done again.`,
  ])
  // A lift that was waiting when the backup was made was meant for another halt.
  await sql.query(`delete from engine.inbox using public.messages
    where id = message_id and msg_type = 'control' and content = 'lift'`)
  // The CLIs keep the conversations. They are gone, or know of things that this company has not done.
  await sql.query('delete from engine.conversations')
}

async function survey(sql: Sql): Promise<Omit<Restored, 'manifest'>> {
  return {
    liveRuns: await sql.query(`select id, title from public.runs where ${LIVE} order by id`),
    ownProjects: await sql.query('select name, path from public.projects where not managed order by id'),
  }
}
