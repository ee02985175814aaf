// Keeps a run's row true about why one of its jobs has not started.
import type { JobRef } from '../../domain/runs/job.ts'
import type { JobWait } from '../../domain/runs/open-step.ts'
import { saveJobWait } from '../../store/runs.ts'
import { coalesce, warning } from '../../system/coalesce.ts'
import type { Core } from '../context.ts'

/** A shorter wait is not worth a write, which is a Realtime message for each open page. */
const WORTH_SHOWING_MS = 300

export interface WaitTracker extends Disposable {
  /** Null once the job goes on. */
  note: (wait: JobWait | null) => void
}

export function trackWaits({ database, log }: Core, ref: JobRef): WaitTracker {
  let wanted: JobWait | null = null
  let stored: JobWait | null = null
  let timer: NodeJS.Timeout | undefined
  let writer: ReturnType<typeof coalesce> | undefined

  async function save(): Promise<void> {
    if (ref.owner !== 'run' || wanted === stored) return
    stored = wanted
    await saveJobWait(database, ref, wanted)
  }

  function write(): void {
    writer ??= coalesce(save, warning(log, 'Could not store why a job waits'))
    writer.request()
  }

  function note(wait: JobWait | null): void {
    if (wait === wanted) return
    wanted = wait
    clearTimeout(timer)
    if (stored !== null) write()
    else if (wait !== null) timer = setTimeout(write, WORTH_SHOWING_MS)
  }

  return { note, [Symbol.dispose]: () => note(null) }
}
