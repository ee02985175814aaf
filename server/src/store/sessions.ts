import type { SessionRow } from '../domain/office/office.ts'
import type { Sql } from './database.ts'
import { MAIL_HOST } from './mail.ts'

export type NewSession = Pick<SessionRow, 'key' | 'kind' | 'name'> & Partial<SessionRow>

/** One that exists keeps its state. A terminal is opened again, with any new description. */
export async function saveSession(sql: Sql, session: NewSession): Promise<void> {
  const { key, kind, name, agent_id, description, parent, rights } = session
  await sql.query(
    `insert into public.sessions as kept (key, kind, name, agent_id, description, parent, rights)
     values ($1, $2, $3, $4, coalesce($5, ''), $6, $7)
     on conflict (key) do update set state = 'open', description = coalesce($5, kept.description)
     where kept.kind = 'terminal' and (kept.state <> 'open' or kept.description <> $5)`,
    [key, kind, name, agent_id, description, parent, rights],
  )
}

export async function findSession(
  sql: Sql,
  key: string,
  { lock } = { lock: false },
): Promise<SessionRow | undefined> {
  const text = `select * from public.sessions where key = $1 ${lock ? 'for no key update' : ''}`
  return (await sql.query<SessionRow>(text, [key]))[0]
}

export function listTerminals(sql: Sql): Promise<SessionRow[]> {
  return sql.query(`select * from public.sessions where kind = 'terminal' and state = 'open' order by key`)
}

export function childrenOf(sql: Sql, key: string): Promise<SessionRow[]> {
  return sql.query('select * from public.sessions where parent = $1 order by created_at', [key])
}

export async function openChildren(sql: Sql, key: string): Promise<string[]> {
  const text = `select key from public.sessions where parent = $1 and state = 'open'`
  return (await sql.query<{ key: string }>(text, [key])).map((row) => row.key)
}

/** The open children that were last asked for something in this chain. */
export async function childrenAtWork(sql: Sql, key: string, chain: string): Promise<string[]> {
  const text = `select key from public.sessions where parent = $1 and state = 'open' and $2 = (
    select chain from public.mail where recipient = sessions.key and kind in ('task', 'message') order by id desc limit 1)`
  return (await sql.query<{ key: string }>(text, [key, chain])).map((row) => row.key)
}

export interface Sight {
  key: string
  descendants: boolean
  agent: string | null
  all: boolean
}

/** Open ones first, then the newest. `named` keeps those with that key or name. */
export function sessionsIn(
  sql: Sql,
  sight: Sight,
  limit: number,
  named: string | null = null,
): Promise<SessionRow[]> {
  return sql.query(
    `select * from public.sessions
     where (key = $1 or $2 and starts_with(key, $1 || '/') or agent_id = $3 or $4)
       and ($6::text is null or lower($6) in (lower(key), lower(name)))
     order by state <> 'open', created_at desc limit $5`,
    [sight.key, sight.descendants, sight.agent, sight.all, limit, named],
  )
}

/** Those that a model must read mail for on this host, in the order that it came. */
export async function sessionsWithMail(sql: Sql, host: string): Promise<string[]> {
  const rows = await sql.query<{ key: string }>(
    `select key from public.sessions join (
       select recipient as key, min(id) as first from public.mail
       where state = 'waiting' and ${MAIL_HOST} = $1 group by 1
     ) as boxes using (key)
     where kind in ('agent', 'child') and call_id is null order by first`,
    [host],
  )
  return rows.map(({ key }) => key)
}

/** Those in the middle of a call. None of them can end it until the transaction has. */
export function sessionsInCalls(sql: Sql): Promise<{ key: string; call_id: string; host: string }[]> {
  return sql.query(
    `select key, call_id, host from public.sessions
     where call_id is not null and host in (select name from public.hosts) for share`,
  )
}

export async function setSessionCall(
  sql: Sql,
  key: string,
  call: { id: string; host: string } | null,
): Promise<void> {
  await sql.query('update public.sessions set call_id = $2, host = $3 where key = $1', [
    key,
    call?.id,
    call?.host,
  ])
}

export async function endSession(
  sql: Sql,
  key: string,
  state: SessionRow['state'],
  result: string,
): Promise<void> {
  await sql.query('update public.sessions set state = $2, result = $3 where key = $1', [key, state, result])
}

/** It locks an open child too, so that it cannot finish without seeing the mail that follows. */
export async function reopenChild(sql: Sql, key: string): Promise<void> {
  await sql.query(
    `update public.sessions set state = 'open', result = null where key = $1 and kind = 'child' and state <> 'stopped'`,
    [key],
  )
}

/** Stops a session and all that descend from it, with their waiting mail. Returns those that were open. */
export function stopTree(sql: Sql, key: string, why: string): Promise<Pick<SessionRow, 'key' | 'host'>[]> {
  return sql.query(
    `with recursive tree as (
       select key from public.sessions where key = $1
       union select sessions.key from public.sessions join tree on parent = tree.key
     ), stopped as (
       update public.sessions set state = 'stopped', result = $2
       where key in (select key from tree) and state = 'open' returning key, host
     ), dropped as (
       update public.mail set state = 'stopped', answer = $2, ended_at = clock_timestamp()
       where recipient in (select key from stopped) and state = 'waiting'
     ) select * from stopped`,
    [key, why],
  )
}
