// What the chairman has asked to be done with a change, from any device.
import { computed } from '@preact/signals'
import type { MessageRow, RunRow } from '../../../src/domain/company/rows.ts'
import type { ChangeAction, ChangeRow } from '../../../src/domain/projects/change.ts'
import { replyTo } from '../data/answers.ts'
import { openRuns } from '../data/live.ts'
import { messages } from '../data/messages.ts'
import type { Draft } from '../data/send.ts'

export interface Request {
  action: ChangeAction | 'rework'
  id: number
  /** The server has neither answered it nor opened a run for it. */
  isUnderWay: boolean
  refusal: MessageRow | undefined
}

const ACTIONS: string[] = ['accept', 'discard', 'undo'] satisfies ChangeAction[]

/** A script can insert any payload. */
export function runsNamedBy({ run_id, payload }: MessageRow): number[] {
  const others = Array.isArray(payload.with) ? (payload.with as ({ run_id?: unknown } | null)[]) : []
  return [run_id, ...others.map((other) => other?.run_id)].filter((run) => typeof run === 'number')
}

/** The latest that names each run. */
const requests = computed(() => {
  const latest = new Map<number, Request>()
  for (const row of messages.rows.value) {
    const { id, msg_type, content, run_id, payload } = row
    const reply = replyTo(row)
    const answered = { id, isUnderWay: !reply, refusal: reply?.msg_type === 'alert' ? reply : undefined }
    if (msg_type === 'control' && ACTIONS.includes(content))
      for (const run of runsNamedBy(row)) latest.set(run, { ...answered, action: content as ChangeAction })
    if (msg_type === 'user_message' && typeof payload.revises === 'number') {
      const taken = run_id !== null && { isUnderWay: false, refusal: undefined }
      latest.set(payload.revises, { ...answered, ...taken, action: 'rework' })
    }
  }
  return latest
})

export function latestRequest({ run_id, latest_run_id }: ChangeRow): Request | undefined {
  const [own, reviser] = [requests.value.get(run_id), requests.value.get(latest_run_id)]
  return (reviser?.id ?? 0) > (own?.id ?? 0) ? reviser : own
}

/** Each change goes by the revision that is on the screen. */
export function requestDraft(action: ChangeAction, change: ChangeRow, others: ChangeRow[] = []): Draft {
  const named = others.map(({ run_id, revision }) => ({ run_id, revision }))
  return {
    msg_type: 'control',
    content: action,
    run_id: change.run_id,
    payload: { revision: change.revision, with: named },
  }
}

/** The open run that is making its next revision. */
export function reworkOf({ run_id }: ChangeRow): RunRow | undefined {
  return openRuns.value.find(({ revises }) => revises === run_id)
}
