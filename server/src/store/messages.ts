import { CEO } from '../domain/agents/agent.ts'
import type { MessageRow } from '../domain/company/rows.ts'
import type { Post } from '../pipeline/core/effects.ts'
import type { Sql } from './database.ts'

/** A post's row is found again by its key. */
export function postKey(run: number, post: number): string {
  return `echelon:${run}:${post}`
}

export function postIdOf(key: string | null): number | null {
  return Number(/^echelon:\d+:(\d+)$/.exec(key ?? '')?.[1]) || null
}

export async function insertPost(sql: Sql, run: number, post: Post): Promise<void> {
  const parent = post.parent === null ? null : postKey(run, post.parent)
  await sql.write(
    `insert into public.messages (key, run_id, parent_id, agent_id, msg_type, content, payload)
     select $1, id, coalesce((select id from public.messages where key = $3), message_id), $4, $5, $6, $7
     from public.runs where id = $2`,
    [postKey(run, post.id), run, parent, post.from, post.type, post.content, post.payload],
  )
}

export interface Alert {
  content: string
  payload: { kind: 'andon' | 'scram' | 'error' } & Record<string, unknown>
  /** The message that it answers. */
  parent?: Pick<MessageRow, 'id' | 'run_id'>
  run?: number
  /** An alert with the same key is not given again. */
  key?: string
}

/** An alert from the server itself, outside any run's pipeline. */
export async function insertAlert(sql: Sql, { content, payload, parent, run, key }: Alert): Promise<void> {
  await sql.query(
    `insert into public.messages (parent_id, run_id, agent_id, msg_type, content, payload, key)
     values ($1, $2, $3, 'alert', $4, $5, $6) on conflict (key) do nothing`,
    [parent?.id, run ?? parent?.run_id, CEO, content, payload, key],
  )
}

interface AgentMessage extends Pick<MessageRow, 'content' | 'payload'> {
  from: string
  parent?: number | null
  run?: number | null
  key?: string
}

/** An `agent_message` that no run's pipeline posts. Returns the row's id. */
export async function insertAgentMessage(
  sql: Sql,
  { parent, run, from, content, payload, key }: AgentMessage,
): Promise<number> {
  const [row] = await sql.query<{ id: number }>(
    `insert into public.messages (parent_id, run_id, agent_id, msg_type, content, payload, key)
     values (coalesce($1, (select message_id from public.runs where id = $2)), $2, $3, 'agent_message', $4, $5, $6) returning id`,
    [parent, run, from, content, payload, key],
  )
  return row?.id ?? 0
}

export async function findMessage(sql: Sql, id: number | null): Promise<MessageRow | undefined> {
  if (id === null) return undefined
  return (await sql.query<MessageRow>('select * from public.messages where id = $1', [id]))[0]
}

export async function assignMessage(sql: Sql, id: number, run: number): Promise<void> {
  await sql.write('update public.messages set run_id = $2 where id = $1 and run_id is distinct from $2', [
    id,
    run,
  ])
}

type NewOrder = Pick<MessageRow, 'key' | 'content' | 'payload'> &
  Partial<Pick<MessageRow, 'msg_type' | 'agent_id' | 'run_id' | 'parent_id'>>

/** An order, or with `msg_type` a decision, a control or mail from outside. Does nothing if a row with this key is there already. */
export async function insertOrder(
  sql: Sql,
  {
    key,
    content,
    payload,
    msg_type = 'user_message',
    agent_id = CEO,
    run_id = null,
    parent_id = null,
  }: NewOrder,
): Promise<void> {
  await sql.query(
    `insert into public.messages (key, content, payload, msg_type, agent_id, run_id, parent_id) values ($1, $2, $3, $4, $5, $6, $7)
     on conflict (key) do nothing`,
    [key, content, payload, msg_type, agent_id, run_id, parent_id],
  )
}

export async function messageWithKey(sql: Sql, key: string): Promise<MessageRow | undefined> {
  return (await sql.query<MessageRow>('select * from public.messages where key = $1', [key]))[0]
}

/** The first answer or refusal under a message. */
export async function replyTo(sql: Sql, id: number): Promise<MessageRow | undefined> {
  const text = 'select * from public.messages where parent_id = $1 order by id limit 1'
  return (await sql.query<MessageRow>(text, [id]))[0]
}

export async function reportOf(sql: Sql, run: number): Promise<MessageRow | undefined> {
  const text = `select * from public.messages where run_id = $1 and msg_type = 'report'`
  return (await sql.query<MessageRow>(text, [run]))[0]
}
