import { messageOf, Problem } from '../domain/problem.ts'
import { catchStopSignals } from '../system/stop-signals.ts'

/**
 * Turns Ctrl-C into an abort, so that the work can stop the Postgres it started and clear its drafts.
 * Any failure becomes a Problem that begins with `failed`.
 */
export async function guarded<Result>(
  failed: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  using stop = catchStopSignals()
  try {
    return await work(stop.signal)
  } catch (cause) {
    if (stop.signal.aborted) throw new Problem(`${failed}: it was interrupted.`, { cause })
    if (cause instanceof Problem) throw cause
    throw new Problem(`${failed}: ${messageOf(cause)}\nPut that right, and try again.`, { cause })
  }
}
