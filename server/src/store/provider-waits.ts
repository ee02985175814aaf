import type { ProviderHold } from '../domain/company/notices.ts'
import type { Sql } from './database.ts'

/** A provider that is in trouble. */
export interface ProviderWait {
  provider: string
  hold: ProviderHold
  /** How often in a row calls have had to wait for this cause. */
  strikes: number
}

/** The waits of the host `$1`, and those of no host, as after a restore. */
const OWN = '(host = $1 or host not in (select name from public.hosts))'

/** Where two are for one provider, the host's own comes last. */
export function listWaits(sql: Sql, host: string): Promise<ProviderWait[]> {
  return sql.query(
    `select provider, hold, strikes from engine.provider_waits where ${OWN} order by host = $1`,
    [host],
  )
}

export async function saveWait(
  sql: Sql,
  host: string,
  { provider, hold, strikes }: ProviderWait,
): Promise<void> {
  await sql.query(
    `insert into engine.provider_waits (host, provider, hold, strikes) values ($1, $2, $3, $4)
     on conflict (host, provider) do update set hold = excluded.hold, strikes = excluded.strikes`,
    [host, provider, hold, strikes],
  )
}

export async function deleteWait(sql: Sql, host: string, provider: string): Promise<void> {
  await sql.query(`delete from engine.provider_waits where ${OWN} and provider = $2`, [host, provider])
}
