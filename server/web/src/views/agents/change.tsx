import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StaffOrder } from '../../../../src/domain/agents/staffing.ts'
import type { RunRow } from '../../../../src/domain/company/rows.ts'
import { isLive } from '../../../../src/domain/shown/run.ts'
import { db } from '../../data/client.ts'
import { type Taken, useTaken } from '../../data/answers.ts'
import { useSending } from '../../ui/sending.tsx'
import { t } from './words.ts'

interface Changing {
  busy: boolean
  applied: boolean
  /** The server has applied or refused it. */
  settled: boolean
  /** How the last change is going. */
  outcome: VNode | null
  apply: (content: string, staffing: StaffOrder) => void
}

async function endOf(message: number): Promise<Taken<RunRow> | undefined> {
  const { data: run } = await db.from('runs').select().eq('message_id', message).maybeSingle<RunRow>()
  if (!run || isLive(run)) return undefined
  return run.status === 'done' ? { result: run } : { refusal: run.reason ?? '' }
}

/** Sends a change, and follows the run in which the server applies or refuses it. */
export function useStaffChange(): Changing {
  const { busy, fault, submit } = useSending()
  const [order, setOrder] = useState<string | null>(null)
  const taken = useTaken(order, endOf)
  const waits = order !== null && !taken
  const applied = taken !== null && 'result' in taken
  const outcome =
    taken && 'refusal' in taken ? (
      <p class="callout plain" role="alert" data-tone="danger">
        {t().failed} {taken.refusal}
      </p>
    ) : waits || applied ? (
      <p class="callout" role="status" data-tone={applied ? 'ok' : 'info'}>
        {applied ? t().applied : t().waits}
      </p>
    ) : null
  return {
    busy: busy || waits,
    applied,
    settled: taken !== null,
    outcome: fault ?? outcome,
    apply(content, staffing) {
      setOrder(null)
      void submit({ msg_type: 'user_message', content, payload: { staffing } }).then(setOrder)
    },
  }
}
