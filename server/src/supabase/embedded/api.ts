// REST and Auth, from @supabase/lite, with its departures from hosted Supabase put right.
import { setTimeout as sleep } from 'node:timers/promises'
import { App } from '@supabase/lite'
import { createPostgresConnection } from '@supabase/lite/postgres'
import type { Database } from '../../store/database.ts'
import type { Keys } from '../keys.ts'
import { openAuth } from './auth.ts'
import { openSessions } from './sessions.ts'

/** Raised by a trigger, or by a CHECK, a foreign key or bad data: the sender's mistake, not the server's. */
const REFUSAL = /^(P0001|23514|22...)$/

/** What hosted Supabase has before any migration runs. */
const PLATFORM = `
  do $$ declare name text; begin
    foreach name in array array['anon', 'authenticated', 'service_role'] loop
      if not exists (select from pg_roles where rolname = name) then
        execute format('create role %I nologin', name);
      end if;
    end loop;
    if not exists (select from pg_publication where pubname = 'supabase_realtime') then
      create publication supabase_realtime;
    end if;
  end $$;
  alter role service_role bypassrls;
  grant usage on schema public, auth to anon, authenticated, service_role`

/** lite would give timestamps that are not ISO 8601. */
const types = {
  timestamptz: {
    to: 1184,
    from: [1184],
    serialize: (value: unknown) => (value instanceof Date ? value.toISOString() : value),
    parse: (text: string) => text.replace(' ', 'T').replace(/[+-]\d\d$/, '$&:00'),
  },
}

export interface Api {
  /** Null for a path that is not the API's. */
  fetch(request: Request): Promise<Response> | null
  /** To be called once the migrations have run. */
  open(): Promise<void>
  close(): Promise<void>
}

export async function startApi(dbUrl: string, keys: Keys, database: Database): Promise<Api> {
  const connection = createPostgresConnection({
    url: dbUrl,
    postgresOptions: { onnotice() {}, types, idle_timeout: 30 },
  })
  const sessions = openSessions(connection.driver.options)
  Object.assign(connection.driver, { reserve: sessions.reserve })
  Object.assign(connection, {
    // Without this private field, the first request grants everything to every role.
    rlsState: 'active',
    normalizeDbError: asRefusal,
  })
  const app = new App({
    connection,
    options: { server: { admin: false, disableStudio: true } },
    auth: {
      enabled: true,
      jwt_secret: keys.jwtSecret,
      publishable_key: keys.publishableKey,
      secret_key: keys.secretKey,
      email: { enable_confirmations: false },
    },
  })
  await app.ensureSystemSchema()
  await database.query(PLATFORM)
  const lite = async (request: Request): Promise<Response> => app.fetch(request)
  const auth = await openAuth(lite, database, keys.secretKey)

  async function appointChairman(): Promise<void> {
    if ((await database.query('select from engine.chairman')).length > 0) return
    const response = await app.fetch(
      new Request('http://localhost/auth/v1/signup', {
        method: 'POST',
        headers: { apikey: keys.publishableKey, 'content-type': 'application/json' },
        body: JSON.stringify(keys.chairman),
      }),
    )
    const appointed = await database.query(
      'insert into engine.chairman (user_id) select id from auth.users where email = $1 returning user_id',
      [keys.chairman.email],
    )
    if (appointed.length === 0) throw new Error(`Could not create the chairman: ${await response.text()}`)
  }

  // lite reads the whole catalogue for each request that comes before the first such reading has ended.
  let catalogue: Promise<unknown> = Promise.resolve()

  return {
    fetch(request) {
      const { pathname } = new URL(request.url)
      if (pathname.startsWith('/rest/v1/')) return catalogue.then(() => lite(request))
      return pathname.startsWith('/auth/v1/') ? auth(request) : null
    },
    async open() {
      await appointChairman()
      catalogue = connection.introspect({ useCache: true })
    },
    close: () => Promise.race([catalogue, sleep(2000, null, { ref: false })]).then(sessions.close),
  }
}

/** PostgREST answers 400 with the database's own words, where lite would answer 500 without them. */
function asRefusal(error: { code?: string; message: string; detail?: string; hint?: string }): unknown {
  if (!REFUSAL.test(error.code ?? '')) return error
  const { code, message, detail: details, hint } = error
  return {
    code: 'PGRST',
    message: JSON.stringify({ code, message, details, hint }),
    detail: JSON.stringify({ status: 400, headers: {} }),
  }
}
