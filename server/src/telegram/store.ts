// What Echelon keeps of its chat with the chairman.
import { hash } from 'node:crypto'
import type { MessageRow } from '../domain/company/rows.ts'
import type { Sql } from '../store/database.ts'
import { LIVE } from '../store/runs.ts'

export const PAIRING_MINUTES = 10

/** A private chat's id is its account's. */
export interface Chat {
  bot: number
  account: number
}

/** A message of the bot's. `note` asks for the words of a revision, `lift` whether to lift SCRAM, and `plain` is anything else. */
export interface Post {
  post: number
  kind: 'card' | 'change' | 'progress' | 'note' | 'lift' | 'plain'
  message_id: number | null
  run_id: number | null
  text: string
  /** Its text and buttons as they were last sent. Null once they will not change again. */
  shown: string | null
}

export const codeHash = (code: string): string => hash('sha256', code)

export async function pairedChat(sql: Sql, bot: number): Promise<Chat | null> {
  const [chat] = await sql.query<Chat>(
    'select bot, account from public.telegram where bot = $1 and account is not null',
    [bot],
  )
  return chat ?? null
}

const OPEN_REQUESTS = `
  select jsonb_array_elements_text(requests)::bigint from public.runs where requests <> '[]'
  union select jsonb_array_elements_text(requests)::bigint from public.company`

/** Uses the code up. The new account is sent the cards that are open, and nothing older. */
export async function pair(sql: Sql, { bot, account }: Chat, name: string, code: string): Promise<boolean> {
  const paired = await sql.query(
    `update public.telegram set bot = $1, account = $2, account_name = $3, code_hash = null, code_expires = null
     where code_hash = $4 and code_expires > now() returning 1`,
    [bot, account, name, codeHash(code)],
  )
  if (paired.length === 0) return false
  await sql.query('delete from engine.telegram_outbox')
  await sql.query('update engine.telegram_posts set shown = null where shown is not null')
  await sql.query(`insert into engine.telegram_outbox ${OPEN_REQUESTS}`)
  return true
}

/** Takes or renews the lease, unless another host holds it. 0 seconds gives it up. */
export async function holdLease(sql: Sql, host: string, seconds: number): Promise<boolean> {
  const held = await sql.query(
    `insert into engine.telegram_lease as lease (host, until) values ($1, now() + make_interval(secs => $2))
     on conflict (id) do update set host = excluded.host, until = excluded.until
     where lease.host = $1 or lease.until < now() returning 1`,
    [host, seconds],
  )
  return held.length > 0
}

/** False for one that was taken before. Telegram keeps an update for a day. */
export async function claimUpdate(sql: Sql, bot: number, update: number): Promise<boolean> {
  await sql.query(`delete from engine.telegram_updates where taken_at < now() - interval '3 days'`)
  const text = 'insert into engine.telegram_updates values ($1, $2) on conflict do nothing returning 1'
  return (await sql.query(text, [bot, update])).length > 0
}

export function dueMessages(sql: Sql): Promise<(MessageRow & { parts_sent: number })[]> {
  return sql.query(
    'select messages.*, parts_sent from engine.telegram_outbox join public.messages on id = message_id order by id limit 20',
  )
}

/** Null takes it out. */
export async function notePartsSent(sql: Sql, message: number, count: number | null): Promise<void> {
  if (count === null) await sql.query('delete from engine.telegram_outbox where message_id = $1', [message])
  else
    await sql.query('update engine.telegram_outbox set parts_sent = $2 where message_id = $1', [
      message,
      count,
    ])
}

export async function savePost(sql: Sql, chat: Chat, post: Post): Promise<void> {
  await sql.query(
    `insert into engine.telegram_posts select * from jsonb_populate_record(null::engine.telegram_posts, $1)
     on conflict (bot, account, post) do update set shown = excluded.shown`,
    [{ ...chat, ...post }],
  )
}

export async function findPost(sql: Sql, { bot, account }: Chat, post: number): Promise<Post | undefined> {
  const text = 'select * from engine.telegram_posts where bot = $1 and account = $2 and post = $3'
  return (await sql.query<Post>(text, [bot, account, post]))[0]
}

/** Without their texts, since this is read every few seconds. */
export function keptPosts(sql: Sql, { bot, account }: Chat): Promise<Omit<Post, 'text'>[]> {
  return sql.query(
    `select post, kind, message_id, run_id, shown from engine.telegram_posts
     where bot = $1 and account = $2 and shown is not null order by post`,
    [bot, account],
  )
}

/** One short text that changes whenever a message is due, or what a kept post shows may have changed. */
export async function pulseOf(sql: Sql): Promise<string> {
  const [row] = await sql.query<{ pulse: string }>(
    `select md5(concat_ws(' ', (select max(updated_at) from public.changes), (select sum(message_id) from engine.telegram_outbox),
       (select account from public.telegram), (select max(id) from public.messages),
       (select concat(requests, halted, hold) from public.company),
       (select string_agg(concat(id, updated_at), ' ' order by id) from public.runs where ${LIVE}))) as pulse`,
  )
  return row?.pulse ?? ''
}
