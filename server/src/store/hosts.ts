import os from 'node:os'
import type { Sql } from './database.ts'

export async function markHost(sql: Sql, online: boolean): Promise<void> {
  await sql.query(
    `insert into public.hosts values ($1, case when $2 then now() end)
     on conflict (name) do update set seen_at = excluded.seen_at`,
    [os.hostname(), online],
  )
}
