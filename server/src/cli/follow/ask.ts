import { setTimeout as sleep } from 'node:timers/promises'
import { isCancel, select, text } from '@clack/prompts'
import type { SupabaseClient } from '@supabase/supabase-js'
import type { Verdict } from '../../domain/messages.ts'
import type { MessageRow, RunRow } from '../../domain/rows.ts'
import { sendDecision, sendReply } from '../company/send.ts'
import { oneLine } from '../terminal/clean.ts'

export type Asked = 'sent' | 'later' | 'cancelled'

const CHOICES: { value: Verdict | 'later'; label: string; hint?: string }[] = [
  { value: 'approve', label: 'Approve' },
  { value: 'revise', label: 'Revise', hint: 'say what to change' },
  { value: 'reject', label: 'Reject', hint: 'ends the run, or skips an action' },
  { value: 'later', label: 'Decide later' },
]

/** Asks the chairman about a request or a question, and sends what they say. */
export async function ask(
  db: SupabaseClient,
  run: RunRow,
  matter: MessageRow,
  signal: AbortSignal,
): Promise<Asked> {
  await discardTypeAhead()
  if (matter.msg_type !== 'approval_request') {
    const answer = await askForText('Your answer', signal)
    if (answer === null) return 'cancelled'
    await sendReply(db, run, answer)
    return 'sent'
  }

  const message = oneLine(matter.content.split('\n')[0] ?? '')
  const verdict = await select({ message, options: CHOICES, signal })
  if (isCancel(verdict)) return 'cancelled'
  if (verdict === 'later') return verdict
  const note = verdict === 'revise' ? await askForText('What should change?', signal) : undefined
  if (note === null) return 'cancelled'
  await sendDecision(db, matter.id, { verdict, note })
  return 'sent'
}

async function askForText(message: string, signal: AbortSignal): Promise<string | null> {
  const validate = (value?: string): string | undefined => (value?.trim() ? undefined : 'Type a few words.')
  const answer = await text({ message, validate, signal })
  return isCancel(answer) ? null : answer.trim()
}

/** An Enter pressed while the plan was being written must not approve it. */
async function discardTypeAhead(): Promise<void> {
  process.stdin.resume()
  await sleep(50)
  process.stdin.pause()
}
