// @supabase/lite, of which only Auth is used. Its REST drops filters and guesses at types.
import { App } from '@supabase/lite'
import { createPostgresConnection } from '@supabase/lite/postgres'
import type { Keys } from '../keys.ts'
import { openSessions } from './sessions.ts'

/** lite would give timestamps that are not ISO 8601. */
const types = {
  timestamptz: {
    to: 1184,
    from: [1184],
    serialize: (value: unknown) => (value instanceof Date ? value.toISOString() : value),
    parse: (text: string) => text.replace(' ', 'T').replace(/[+-]\d\d$/, '$&:00'),
  },
}

export interface Lite {
  fetch(request: Request): Promise<Response>
  /** Creates Auth's tables, or brings them up to this version of lite. */
  ensureSchema(): Promise<unknown>
  close(): Promise<void>
}

export function openLite(dbUrl: string, keys: Keys): Lite {
  const connection = createPostgresConnection({
    url: dbUrl,
    postgresOptions: { onnotice() {}, types, idle_timeout: 30 },
  })
  const sessions = openSessions(connection.driver.options)
  Object.assign(connection.driver, { reserve: sessions.reserve })
  // Without this private field, lite may grant everything to every role.
  Object.assign(connection, { rlsState: 'active' })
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
  return {
    fetch: async (request) => app.fetch(request),
    ensureSchema: () => app.ensureSystemSchema(),
    close: sessions.close,
  }
}
