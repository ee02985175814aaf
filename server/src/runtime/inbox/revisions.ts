// Finds the change that an order is about, and the run that is revising it already.
import type { z } from 'zod'
import type { OrderPayload } from '../../domain/company/messages.ts'
import type { ChangeRow } from '../../domain/projects/change.ts'
import type { Run } from '../../domain/runs/run.ts'
import { takesReplies } from '../../pipeline/requests/chairman.ts'
import { changeOfRun, liveRunsAbout } from '../../store/changes.ts'
import type { Transaction } from '../../store/database.ts'
import { loadRun } from '../../store/run-states.ts'
import { Refusal, wrongState } from '../changes/refusal.ts'
import { knownProject } from '../projects/project.ts'

type Payload = z.infer<typeof OrderPayload>

/** For a reply to a run that has reached its verdict. One that delivered nothing may have been about a change itself. */
export async function changeRepliedTo(
  sql: Transaction,
  run: Run,
  payload: Payload,
): Promise<ChangeRow | undefined> {
  const change = await changeOfRun(sql, run.change?.run_id ?? run.order.revises ?? run.id)
  return change && !(await leadsElsewhere(sql, change, payload)) ? change : undefined
}

/** For `payload.revises`. */
export async function changeToRework(sql: Transaction, run: number, payload: Payload): Promise<ChangeRow> {
  const change = await changeOfRun(sql, run)
  if (!change) throw new Refusal((say) => say.noChange(run))
  if (change.state !== 'pending') throw wrongState(change)
  if (await leadsElsewhere(sql, change, payload)) throw new Refusal((say) => say.reworkAlone(run))
  const busy = await runRevising(sql, change)
  if (busy) throw new Refusal((say) => say.beingRevised(change.run_id, busy.id))
  return change
}

/** The live run that revises the change and can still be amended. Its row is locked. */
export async function runRevising(sql: Transaction, change: ChangeRow | undefined): Promise<Run | undefined> {
  for (const id of change?.state === 'pending' ? await liveRunsAbout(sql, change.run_id) : []) {
    const { context } = await loadRun(sql, id, { lock: true })
    if (takesReplies(context) && context.order.revises !== null) return context
  }
  return undefined
}

async function leadsElsewhere(sql: Transaction, change: ChangeRow, payload: Payload): Promise<boolean> {
  const { project, route, staffing } = payload
  if (route || staffing) return true
  return !!project?.trim() && (await knownProject(sql, project)).id !== change.project_id
}
