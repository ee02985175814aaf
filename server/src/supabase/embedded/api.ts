// The embedded REST and Auth.
import { hash } from 'node:crypto'
import manifest from '../../../../package.json' with { type: 'json' }
import type { Database } from '../../store/database.ts'
import type { Keys } from '../keys.ts'
import { openAuth } from './auth.ts'
import type { Lite } from './lite.ts'
import { openRest, REST_PATH } from './rest/serve.ts'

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

/** Kept as the comment on the schema `auth`. Both parts of the set-up are run again when either changes. */
const SET_UP_BY = `lite ${manifest.devDependencies['@supabase/lite']}, ${hash('sha1', PLATFORM)}`
const IS_SET_UP = `select where obj_description(to_regnamespace('auth'), 'pg_namespace') = $1`

export interface Api {
  /** Null for a path that is not the API's. */
  fetch(request: Request): Promise<Response> | null
  /** To be called once the migrations have run. */
  open(): Promise<void>
  close(): Promise<void>
}

export async function startApi(dbUrl: string, keys: Keys, database: Database): Promise<Api> {
  // Loaded at the first sign-in, since it is a large part of the server's start and memory.
  let loading: Promise<Lite> | undefined
  const loadLite = (): Promise<Lite> =>
    (loading ??= import('./lite.ts').then(({ openLite }) => openLite(dbUrl, keys)))
  const lite = async (request: Request): Promise<Response> => (await loadLite()).fetch(request)

  if ((await database.query(IS_SET_UP, [SET_UP_BY])).length === 0) {
    await (await loadLite()).ensureSchema()
    await database.query(`${PLATFORM}; comment on schema auth is '${SET_UP_BY}'`)
  }
  const auth = await openAuth(lite, database, keys.secretKey)
  const rest = openRest(dbUrl, keys, database)

  async function appointChairman(): Promise<void> {
    if ((await database.query('select from engine.chairman')).length > 0) return
    const response = await lite(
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

  return {
    fetch(request) {
      const { pathname } = new URL(request.url)
      if (pathname.startsWith(REST_PATH)) return rest.fetch(request)
      return pathname.startsWith('/auth/v1/') ? auth(request) : null
    },
    open: appointChairman,
    async close() {
      await Promise.all([rest.close(), loading?.then((loaded) => loaded.close())])
    },
  }
}
