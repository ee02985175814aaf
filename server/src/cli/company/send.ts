// Sends the chairman's orders, decisions and controls, each as a row in `messages`.
import type { SupabaseClient } from '@supabase/supabase-js'
import { z } from 'zod'
import type { Config } from '../../config/config.ts'
import type { AgentFiles } from '../../domain/agents/staffing.ts'
import type { Verdict } from '../../domain/company/messages.ts'
import { Problem, Unreachable } from '../../domain/problem.ts'
import { MessageRow, type RunRow } from '../../domain/company/rows.ts'
import { type OutboxEntry, writeToOutbox } from '../../config/outbox.ts'
import { poll } from '../../system/poll.ts'
import { uploadAttachments } from './attachments.ts'
import { firstRow, oneRow, unlessUnreachable } from './query.ts'
import { reachCompany } from './reach.ts'

export interface Ruling {
  verdict: Verdict
  note?: string
  budget?: number
  /** In place of those on a staffing card. */
  files?: AgentFiles
  /** The ids of stored attachments. */
  attachments?: number[]
}

const WHILE_SERVER_READS = { everyMs: 25, slowestMs: 1000, withinMs: 10_000 }

export function send(db: SupabaseClient, message: Partial<MessageRow>): Promise<MessageRow> {
  return oneRow(MessageRow, db.from('messages').insert(message).select())
}

/** `repeated`: a row with this key was there already, and `message` is that row. */
export type Submission =
  | { inOutbox: false; db: SupabaseClient; message: MessageRow; repeated: boolean }
  | { inOutbox: true; why: string }

/** Stores an order or mail exactly once: now, or from the outbox when the server starts. */
export async function submit(config: Config, draft: OutboxEntry): Promise<Submission> {
  try {
    const db = await reachCompany(config)
    const { files, ...row } = draft
    const payload = { ...row.payload, ...(await uploadAttachments(db, files)) }
    const insert = db
      .from('messages')
      .upsert({ ...row, payload }, { onConflict: 'key', ignoreDuplicates: true })
    const inserted = await firstRow(MessageRow, insert.select())
    const message = inserted ?? (await oneRow(MessageRow, db.from('messages').select().eq('key', draft.key)))
    return { inOutbox: false, db, message, repeated: !inserted }
  } catch (error) {
    if (config.hosted || !(error instanceof Unreachable)) throw error
    // If the insert went through after all, its key makes the outbox's copy a no-op.
    await writeToOutbox(config.home, draft)
    return { inOutbox: true, why: error.message }
  }
}

export async function sendReply(
  db: SupabaseClient,
  run: RunRow,
  content: string,
  files?: OutboxEntry['files'],
): Promise<MessageRow> {
  const payload = await uploadAttachments(db, files)
  return send(db, { msg_type: 'user_message', parent_id: run.message_id, content, payload })
}

export function sendDecision(db: SupabaseClient, request: number, ruling: Ruling): Promise<MessageRow> {
  const { note, budget, files, attachments } = ruling
  const payload = { note, budget_tokens: budget, files, attachments }
  return send(db, { msg_type: 'decision', parent_id: request, content: ruling.verdict, payload })
}

/** The run that took an order or a reply, or null while no server has read it. A refusal is a `Problem`. */
export async function runIdOf(db: SupabaseClient, message: number): Promise<number | null> {
  const taken = z.object({ run_id: z.number().nullable() })
  const { run_id: run } = await oneRow(taken, db.from('messages').select('run_id').eq('id', message))
  if (run !== null) return run
  const alerts = db.from('messages').select().eq('parent_id', message).eq('msg_type', 'alert')
  const refusal = await firstRow(MessageRow, alerts.is('run_id', null))
  if (refusal) throw new Problem(refusal.content)
  return null
}

/** Gives the server a moment to read a message, so that the command can name the run or the refusal. */
export function awaitRunId(db: SupabaseClient, message: number): Promise<number | null> {
  // The message is stored. A server that stops now is no failure, or a script would send it twice.
  return poll(() => unlessUnreachable(runIdOf(db, message)), WHILE_SERVER_READS)
}

export const NOT_YET = 'Sent. It takes effect when a server reads it.'

/** Sends a control and waits until `look` sees its effect. Null while no server has read it. A refusal is a `Problem`. */
export async function sendControl<Effect extends object | boolean>(
  db: SupabaseClient,
  content: string,
  payload: MessageRow['payload'],
  look: () => Promise<Effect | null | undefined>,
): Promise<Effect | null> {
  const { id } = await send(db, { msg_type: 'control', content, payload })
  return poll(async () => {
    const effect = await unlessUnreachable(look())
    if (effect) return effect
    const alerts = db.from('messages').select().eq('parent_id', id).eq('msg_type', 'alert')
    const refusal = await unlessUnreachable(firstRow(MessageRow, alerts))
    if (refusal) throw new Problem(refusal.content)
    return null
  }, WHILE_SERVER_READS)
}
