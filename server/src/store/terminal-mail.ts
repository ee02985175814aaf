import type { MailRow } from '../domain/office/office.ts'
import type { Sql } from './database.ts'

/** A reader whose host has left the company, as after a restore, falls to the senior one. */
const READER_HOST = `coalesce((select name from public.hosts where name = reader_host), engine.senior_host())`

/** Each terminal's next mail: one that this host has half typed, or else its oldest. */
export function nextForTerminals(sql: Sql, host: string): Promise<MailRow[]> {
  return sql.query(
    `select distinct on (recipient) * from public.mail
     where state in ('waiting', 'delivering') and starts_with(recipient, '@')
       and (state = 'waiting' or ${READER_HOST} = $1)
     order by recipient, state = 'waiting', id`,
    [host],
  )
}

/** A process on a host: a session's agent, or an `echelon mcp`. */
export interface Reader {
  host: string
  pid: number
}

/** False when someone else has moved it first. */
export async function moveMail(
  sql: Sql,
  id: number,
  from: MailRow['state'],
  to: MailRow['state'],
  reader: Reader | null = null,
): Promise<boolean> {
  const moved = await sql.query(
    `update public.mail set state = $3, ended_at = case when $3 = 'done' then clock_timestamp() end,
       reader_host = $4, reader_pid = $5
     where id = $1 and state = $2 returning id`,
    [id, from, to, reader?.host, reader?.pid],
  )
  return moved.length > 0
}

export async function expectAnswers(sql: Sql, ids: number[], { host, pid }: Reader): Promise<void> {
  const text = 'update public.mail set reader_host = $2, reader_pid = $3 where id = any ($1)'
  await sql.query(text, [ids, host, pid])
}

export type Owed = Pick<MailRow, 'id' | 'recipient'> & { reader_pid: number; seconds_ago: number }

/** What the terminals of a host were given, and have not answered. */
export function owedOn(sql: Sql, host: string): Promise<Owed[]> {
  return sql.query(
    `select id, recipient, reader_pid, extract(epoch from now() - ended_at)::float8 as seconds_ago from public.mail
     where reader_pid is not null and state = 'done' and ${READER_HOST} = $1 order by id`,
    [host],
  )
}

/** Nothing if it has been answered since, or while an answer of that terminal's lies in the inbox. */
export async function lockUnanswered(sql: Sql, id: number): Promise<MailRow | undefined> {
  const [mail] = await sql.query<MailRow>(
    `select * from public.mail where id = $1 and reader_pid is not null and not exists (
       select from engine.inbox join public.messages on messages.id = inbox.message_id
       where '@' || (payload ->> 'session') = mail.recipient)
     for no key update`,
    [id],
  )
  return mail
}

export async function countHeld(sql: Sql, terminal: string): Promise<number> {
  return (await sql.query(`select from public.mail where state = 'held' and recipient = $1`, [terminal]))
    .length
}

export interface HeldMail extends MailRow {
  is_cancelled: boolean
  is_closed: boolean
}

/** Held mail that does not just wait on an open card. It is locked. */
export function heldToSettle(sql: Sql): Promise<HeldMail[]> {
  return sql.query(
    `select mail.*, is_cancelled, is_closed from public.mail, lateral (select
       exists (select from public.runs where id = mail.run_id and status = 'cancelled') as is_cancelled,
       not exists (select from public.sessions where key = mail.recipient and state = 'open') as is_closed) as facts
     where state = 'held' and (is_cancelled or is_closed or not exists (
       select from public.permissions where name = 'terminal_mail ' || mail.id and state = 'asked'))
     order by id for no key update of mail`,
  )
}
