import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import type { Logger } from 'pino'
import type { Config } from '../config/config.ts'
import { freePort } from '../system/ports.ts'
import { type Database, openDatabase } from '../store/database.ts'
import { migrate } from '../store/migrate.ts'
import { serverUrl, type SupabaseAddress } from './address.ts'
import { startApi } from './embedded/api.ts'
import { startPostgres } from './embedded/postgres.ts'
import { startRealtime } from './embedded/realtime.ts'
import { prepareSchema } from './hosted/schema.ts'
import { createKeys, readKeys, secretsIn, writeKeys } from './keys.ts'

export interface SupabaseRoutes {
  /** Null for a path that is not Supabase's. */
  fetch(request: Request): Promise<Response> | null
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void
}

export interface Supabase {
  address: SupabaseAddress
  database: Database
  /** Null when Supabase is hosted. */
  routes: SupabaseRoutes | null
  /** Those that are not among the settings. */
  secrets: string[]
}

/** Brings up a migrated Supabase, embedded or hosted. `undo` is given what stops each part. */
export async function startSupabase(
  config: Config,
  log: Logger,
  undo: AsyncDisposableStack,
): Promise<Supabase> {
  if (config.hosted) {
    const database = undo.adopt(openDatabase(config.hosted.dbUrl, config.host.leaseMs), (open) =>
      open.close(),
    )
    await prepareSchema(database, config.hosted)
    return { address: config.hosted, database, routes: null, secrets: [] }
  }

  let keys = readKeys(config.home)
  if (!keys) writeKeys(config.home, (keys = createKeys(await freePort())))
  const { url } = undo.adopt(await startPostgres(config.home, keys, log), (postgres) => postgres.stop())
  const database = undo.adopt(openDatabase(url), (open) => open.close())
  const api = undo.adopt(await startApi(url, keys, database), (open) => open.close())
  await database.transaction(migrate)
  await api.open()
  const realtime = undo.adopt(await startRealtime(database, log, keys), (open) => open.close())
  return {
    address: { url: serverUrl(config), secretKey: keys.secretKey, publishableKey: keys.publishableKey },
    database,
    secrets: secretsIn(keys),
    routes: { fetch: (request) => api.fetch(request), upgrade: (...parts) => realtime.upgrade(...parts) },
  }
}
