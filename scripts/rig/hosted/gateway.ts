// What hosted Supabase has in front of its API and the embedded one lacks: CORS, a cap on rows, two Auth routes.
import type { Sql } from '../../../server/src/store/database.ts'
import type { Api } from '../../../server/src/supabase/embedded/api.ts'
import { findGaps } from '../../../server/src/supabase/hosted/schema.ts'
import type { Keys } from '../../../server/src/supabase/keys.ts'

const CORS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'content-range',
}
const PREFLIGHT = {
  'access-control-allow-headers': '*, authorization',
  'access-control-allow-methods': '*',
  'access-control-max-age': '3600',
}
const CREATE_USER = `
  insert into auth.users (id, aud, role, email, email_confirmed_at, created_at, updated_at)
  values (gen_random_uuid(), 'authenticated', 'authenticated', $1, now(), now(), now()) returning id, email`

/** The switches of the dashboard. */
export interface Dashboard {
  paused: boolean
  openSignUps: boolean
  maxRows: number
}

export function gatewayTo(
  api: Api,
  sql: Sql,
  keys: Keys,
  dashboard: Dashboard,
): (request: Request) => Promise<Response> {
  let migrated = false
  async function answer(request: Request): Promise<Response> {
    if (dashboard.paused) return new Response('Project paused.', { status: 540 })
    if (request.method === 'OPTIONS') return new Response(null, { status: 204, headers: PREFLIGHT })
    const key = request.headers.get('apikey')
    if (key !== keys.secretKey && key !== keys.publishableKey)
      return Response.json({ message: 'Invalid API key' }, { status: 401 })
    const url = new URL(request.url)
    if (url.pathname === '/auth/v1/settings') return Response.json({ disable_signup: !dashboard.openSignUps })
    if (url.pathname === '/auth/v1/admin/users' && key === keys.secretKey) {
      const { email } = (await request.json()) as { email: string }
      return Response.json((await sql.query(CREATE_USER, [email]))[0])
    }
    // PostgREST reads the schema again when it changes. lite reads it once, so it must not be asked too soon.
    migrated ||= (await findGaps(sql)).migrations.length === 0
    if (!migrated)
      return Response.json({ code: 'PGRST205', message: 'There is no such table' }, { status: 404 })
    const limit = Number(url.searchParams.get('limit') ?? Infinity)
    if (request.method === 'GET') url.searchParams.set('limit', String(Math.min(limit, dashboard.maxRows)))
    return api.fetch(new Request(url, request)) ?? new Response(null, { status: 404 })
  }
  return async (request) => {
    const { body, status, headers } = await answer(request)
    return new Response(body, { status, headers: { ...Object.fromEntries(headers), ...CORS } })
  }
}
