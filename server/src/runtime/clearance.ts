// What keeps a job from starting, though its run wants it: SCRAM, the provider, or the daily cap.
import { isCall, type Step } from '../domain/job.ts'
import type { Hold } from '../domain/notices.ts'
import { saveHold, tellChairman } from '../store/company.ts'
import type { Runtime } from './context.ts'
import { capHold } from './daily-cap.ts'

export function isCleared(runtime: Runtime, step: Step): boolean {
  // Saving a cancelled run's work starts no agent and no check.
  if (runtime.brake.isOn()) return step.kind === 'keep_work'
  return !isCall(step) || (runtime.provider.current() !== null && holdOnCalls(runtime) === null)
}

function holdOnCalls(runtime: Runtime): Hold | null {
  const adapter = runtime.provider.current()
  return capHold(runtime) ?? (adapter && runtime.gates.holdOn(adapter.name))
}

/** Returns a function that keeps `company.hold` true. */
export function holdPublisher(runtime: Runtime): () => Promise<void> {
  let shown: string | null = null
  return async () => {
    const hold = holdOnCalls(runtime)
    if (JSON.stringify(hold) === shown) return
    await saveHold(runtime.database, hold)
    if (hold?.cause === 'daily_cap')
      await tellChairman(runtime.database, hold, `${hold.until} ${hold.tokens}`)
    shown = JSON.stringify(hold)
  }
}
