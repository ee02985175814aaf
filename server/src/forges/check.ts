// What is pushed may be a tree that no run has seen: the change on a newer branch, or merged with others' commits.
import { randomUUID } from 'node:crypto'
import { withNeeds } from '../domain/projects/change.ts'
import type { CheckResult } from '../domain/runs/check.ts'
import { readChanges } from '../runtime/changes/current.ts'
import { findNamed, wrongState } from '../runtime/changes/refusal.ts'
import { openTrial, type TrialParts } from '../runtime/changes/trial.ts'
import type { Attempt } from '../runtime/jobs/owner.ts'
import type { Subject } from './leaving.ts'
import { PrRefusal } from './refusal.ts'

export interface PushCheckParts extends TrialParts {
  unqueued: Set<string>
  /** Aborted when the server stops. The push is then taken up again at the next start. */
  closing: AbortSignal
}

/** Runs nothing where the checks have passed on that tree. */
export async function failingChecks(
  parts: PushCheckParts,
  { change }: Subject,
  commit: string,
): Promise<CheckResult[]> {
  const { core, closing, scram, unqueued } = parts
  const id = randomUUID()
  const attempt: Attempt = {
    id,
    purpose: 'push',
    hasStarted: false,
    signal: closing,
    log: core.log,
    noteWait() {},
  }
  const now = await readChanges(parts, change.project_id)
  unqueued.add(id)
  try {
    const failuresOn = await openTrial(parts, attempt, now, withNeeds([change], now.pending), 'accept')
    const failed = await failuresOn(commit)
    // The checks may have taken minutes.
    const [present = change] = await findNamed(core.database, [change])
    if (present.state !== 'pending') throw wrongState(present)
    return failed
  } catch (error) {
    throw scram.isOn() ? new PrRefusal((say) => say.halted) : error
  } finally {
    unqueued.delete(id)
  }
}
