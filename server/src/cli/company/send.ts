// What the chairman says. A row in `messages` is the one way in.
import { setTimeout as sleep } from 'node:timers/promises'
import type { SupabaseClient } from '@supabase/supabase-js'
import type { Verdict } from '../../domain/messages.ts'
import { Problem } from '../../domain/problem.ts'
import { MessageRow, RunRow } from '../../domain/rows.ts'
import { firstRow, oneRow } from './query.ts'

export interface Ruling {
  verdict: Verdict
  note?: string
  budget?: number
}

const TAKE_WAIT_MS = 10_000

export function send(db: SupabaseClient, message: Partial<MessageRow>): Promise<MessageRow> {
  return oneRow(MessageRow, db.from('messages').insert(message).select())
}

export function sendReply(db: SupabaseClient, run: RunRow, content: string): Promise<MessageRow> {
  return send(db, { msg_type: 'user_message', parent_id: run.message_id, content })
}

export function sendDecision(db: SupabaseClient, request: number, ruling: Ruling): Promise<MessageRow> {
  const payload = { note: ruling.note, budget_tokens: ruling.budget }
  return send(db, { msg_type: 'decision', parent_id: request, content: ruling.verdict, payload })
}

/** The run that an order opened, or null while no server has read it. A refusal is a `Problem`. */
export async function runOfOrder(db: SupabaseClient, order: number): Promise<RunRow | null> {
  const run = await firstRow(RunRow, db.from('runs').select().eq('message_id', order))
  if (run) return run
  const alerts = db.from('messages').select().eq('parent_id', order).eq('msg_type', 'alert')
  const refusal = await firstRow(MessageRow, alerts.is('run_id', null))
  if (refusal) throw new Problem(refusal.content)
  return null
}

/** Gives the server a moment to read an order, so that the command can name the run or the refusal. */
export async function awaitRunOfOrder(db: SupabaseClient, order: number): Promise<RunRow | null> {
  const deadline = Date.now() + TAKE_WAIT_MS
  for (let pause = 25; Date.now() < deadline; pause = Math.min(2 * pause, 1000)) {
    const run = await runOfOrder(db, order)
    if (run) return run
    await sleep(pause)
  }
  return null
}
