// Which runs have asked a question, and putting words back in the order box as a reply.
import { computed } from '@preact/signals'
import type { MessageRow, RunRow } from '../../../src/domain/company/rows.ts'
import { asksQuestion, isLive } from '../../../src/domain/shown/run.ts'
import { route } from '../router.ts'
import { replyingTo, writeOrder } from './draft.ts'
import { openRuns, runsById } from './live.ts'
import { messagesOfRun } from './messages.ts'
import { unsent } from './outbox.ts'

export function awaitsAnswer({ id, run_id }: MessageRow): boolean {
  const run = runsById.value.get(run_id ?? 0)
  if (
    !run ||
    !isLive(run) ||
    unsent.value.some(({ parent_id }) => parent_id === id || parent_id === run.message_id)
  )
    return false
  return !messagesOfRun(run.id).some((later) => later.id > id && later.msg_type === 'user_message')
}

export interface OpenQuestion {
  run: RunRow
  /** The message to reply to. */
  parent: number
  /** Null for one that is older than the part of the conversation that the page holds. */
  text: string | null
}

export const openQuestions = computed(() =>
  openRuns.value.flatMap((run): OpenQuestion[] => {
    const asked = messagesOfRun(run.id).findLast(({ payload }) => payload.question === true)
    if (asked) return awaitsAnswer(asked) ? [{ run, parent: asked.id, text: asked.content }] : []
    return asksQuestion(run) ? [{ run, parent: run.message_id, text: null }] : []
  }),
)

/** With no run, it is a new order. */
export function writeReply(text: string, run: number | null): void {
  if (route.value.name !== 'chat') location.hash = '#/'
  replyingTo.value = runsById.value.get(run ?? 0) ?? null
  writeOrder(text)
}
