import type { HostRow } from '../domain/company/host.ts'
import { Problem } from '../domain/problem.ts'
import type { Identity } from '../config/host-name.ts'
import type { Sql } from './database.ts'
import { LIVE } from './runs.ts'

export const NUDGES = 'echelon_hosts'
/** The nudge that ends each host's waits for a provider. */
export const RETRY = 'retry'

export type Offer = Identity & Pick<HostRow, 'slots' | 'tools' | 'lease_seconds'>

/** Whatever is on no host, as after a restore, becomes this one's. `alone` forgets every other host first. */
export async function joinHosts(sql: Sql, offer: Offer, alone: boolean): Promise<void> {
  const { name, folderId, slots, tools, lease_seconds } = offer
  if (alone) await sql.query('delete from public.hosts where folder_id is distinct from $1', [folderId])
  const joined = await sql.query(
    `insert into public.hosts as known (name, folder_id, slots, tools, lease_seconds, seen_at)
     values ($1, $2, $3, $4, $5, now())
     on conflict (name) do update set slots = $3, tools = $4, lease_seconds = $5, seen_at = now(), stopped = false
     where known.folder_id = $2 returning 1`,
    [name, folderId, slots, JSON.stringify(tools), lease_seconds],
  )
  if (joined.length === 0) {
    throw new Problem(
      `Another data folder is the host "${name}". Delete host.json in this one and choose another ECHELON_HOST, or if that host is gone for good, run: echelon hosts forget ${name}`,
    )
  }
  await sql.query(
    `with projects as (update public.projects set host = $1 where host is null),
       runs as (update public.runs set host = $1 where host is null and ${LIVE})
     update public.sessions set host = $1 where host not in (select name from public.hosts)`,
    [name],
  )
}

/** Renews the lease, and gives the number of hosts. That is 0 if this one has been forgotten. */
export async function renewLease(sql: Sql, name: string, ready: boolean): Promise<number> {
  const [row] = await sql.query<{ hosts: number }>(
    `update public.hosts set seen_at = now(), ready = $2 where name = $1
     returning (select count(*) from public.hosts) as hosts`,
    [name, ready],
  )
  return row?.hosts ?? 0
}

export async function markStopped(sql: Sql, name: string): Promise<void> {
  await sql.query('update public.hosts set stopped = true where name = $1', [name])
}

export function listHosts(sql: Sql): Promise<HostRow[]> {
  return sql.query('select * from public.host_status order by name')
}

/** Holds the host's row until the transaction ends, so that it cannot come back meanwhile. */
export async function isStillSilent(sql: Sql, name: string): Promise<boolean> {
  const text = `select from public.hosts
    where name = $1 and seen_at < now() - make_interval(secs => lease_seconds) for no key update`
  return (await sql.query(text, [name])).length > 0
}

/** Has the other hosts look for SCRAM, mail and permissions, once the transaction commits. */
export async function nudgeHosts(sql: Sql): Promise<void> {
  await sql.query(`notify ${NUDGES}`)
}

export async function retryOnAllHosts(sql: Sql): Promise<void> {
  await sql.query(`notify ${NUDGES}, '${RETRY}'`)
}

/** Keeps each live run's row true about whether its host is offline. A row that is in use waits for the next round. */
export async function markOfflineRuns(sql: Sql): Promise<void> {
  await sql.query(
    `update public.runs set updated_at = clock_timestamp(),
       waits = case when waits ? 'host' then waits - 'host' else waits || '{"host": "host"}' end
     where id in (select id from public.runs
       where ${LIVE} and (waits ? 'host') = (select online from public.host_status where name = runs.host)
       for no key update skip locked)`,
  )
}

export async function hostOfRun(sql: Sql, run: number): Promise<string | null> {
  return (
    (await sql.query<{ host: string }>('select host from public.runs where id = $1', [run]))[0]?.host ?? null
  )
}

export async function putRunOn(sql: Sql, run: number, host: string): Promise<void> {
  await sql.query(
    `update public.runs set host = $2, waits = '{}' where id = $1 and host is distinct from $2`,
    [run, host],
  )
}

export async function liveRunsOn(sql: Sql, host: string): Promise<number[]> {
  const text = `select id from public.runs where host = $1 and ${LIVE} order by id`
  return (await sql.query<{ id: number }>(text, [host])).map(({ id }) => id)
}
