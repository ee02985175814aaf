import type { Sql } from './database.ts'

export interface Kept {
  /** Null until a call has begun it. */
  id: string | null
  tokens: number
  /** This call may add to it. */
  mine: boolean
}

/** Claims the conversation for a call, if `claim` is set and no other call has it. */
export async function openConversation(sql: Sql, key: string, call: string, claim: boolean): Promise<Kept> {
  const [kept] = await sql.query<Kept>(
    `insert into engine.conversations as kept (key, call_id) values ($1, $2)
     on conflict (key) do update set call_id = coalesce(kept.call_id, excluded.call_id)
     returning id, tokens, coalesce(call_id = $2, false) as mine`,
    [key, claim ? call : null],
  )
  return kept ?? { id: null, tokens: 0, mine: false }
}

/** Frees whatever conversation the call had claimed, noting where it has got to. */
export async function releaseConversation(
  sql: Sql,
  call: string,
  reached: { id: string; tokens: number } | null,
): Promise<void> {
  await sql.write(
    `update engine.conversations set call_id = null, id = coalesce($2, id), tokens = coalesce($3, tokens)
     where call_id = $1`,
    [call, reached?.id, reached && Math.round(reached.tokens)],
  )
}

export async function forgetConversation(sql: Sql, key: string): Promise<void> {
  await sql.query('delete from engine.conversations where key = $1', [key])
}

export async function forgetTaskConversations(sql: Sql, run: number): Promise<void> {
  await sql.query('delete from engine.conversations where key like $1', [`run/${run}/%`])
}
