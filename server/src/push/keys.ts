import type { VapidKeys } from 'web-push'
import { type Database, takeLock } from '../store/database.ts'

/** Made at the first start. They live in the database, so that every host and a restored backup sign alike. */
export function loadVapidKeys(database: Database): Promise<VapidKeys> {
  return database.transaction(async (sql) => {
    await takeLock(sql, 'echelon push keys')
    const [stored] = await sql.query<VapidKeys>(
      'select public_key as "publicKey", private_key as "privateKey" from public.push_key, engine.push_secret',
    )
    if (stored) return stored
    const made = (await import('web-push')).generateVAPIDKeys()
    await sql.query('delete from public.push_key; delete from engine.push_secret')
    await sql.query('insert into public.push_key (public_key) values ($1)', [made.publicKey])
    await sql.query('insert into engine.push_secret (private_key) values ($1)', [made.privateKey])
    return made
  })
}
