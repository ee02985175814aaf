import { computed } from '@preact/signals'
import type { MessageRow, RunRow } from '../../../src/domain/rows.ts'
import { openRuns, runsById } from './live.ts'
import { decisions, messagesById } from './messages.ts'

export interface Wait {
  run: RunRow
  /** Null for a question. */
  request: number | null
  kind: string
}

/** What only the chairman can move on, oldest first. */
export const waiting = computed(() =>
  openRuns.value.toReversed().flatMap((run): Wait[] => {
    if (run.status === 'waiting' && run.requests.length === 0)
      return [{ run, request: null, kind: 'question' }]
    return run.requests
      .filter((request) => !decisions.value.has(request))
      .map((request) => ({ run, request, kind: kindOf(messagesById.value.get(request)) }))
  }),
)

export function kindOf(request: MessageRow | undefined): string {
  return typeof request?.payload.kind === 'string' ? request.payload.kind : ''
}

/** A request that belongs to no run is open until it is decided. */
export function awaitsDecision({ id, run_id }: MessageRow): boolean {
  if (decisions.value.has(id)) return false
  return run_id === null || (runsById.value.get(run_id)?.requests.includes(id) ?? false)
}
