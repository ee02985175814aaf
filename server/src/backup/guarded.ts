import { messageOf, Problem } from '../domain/problem.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/**
 * Turns Ctrl-C into an abort, so that the work can stop the Postgres it started and clear its drafts.
 * Any failure becomes a Problem that begins with `failed`.
 */
export async function guarded<Result>(
  failed: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const control = new AbortController()
  const abort = (): void => control.abort()
  for (const signal of SIGNALS) process.on(signal, abort)
  try {
    return await work(control.signal)
  } catch (cause) {
    if (control.signal.aborted) throw new Problem(`${failed}: it was interrupted.`, { cause })
    if (cause instanceof Problem) throw cause
    throw new Problem(`${failed}: ${messageOf(cause)}\nPut that right, and try again.`, { cause })
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort)
  }
}
