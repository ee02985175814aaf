// A tool call that waits. It holds no place in a pool, and no connection to the database.
import { once } from 'node:events'
import type { Runtime } from '../runtime/context.ts'
import type { Wait } from './floor.ts'

/** Another host's mail rings no bell here. */
const LOOK_AGAIN_MS = 2000

/** Null when the time is up, or the caller has gone. */
export async function waitFor<Found>(
  { floor, signals }: Runtime,
  wait: Wait,
  { seconds, signal }: { seconds: number; signal: AbortSignal },
  look: () => Promise<Found | null>,
): Promise<Found | null> {
  const deadline = Date.now() + seconds * 1000
  await using _aside = seconds > 0 ? floor.desks.get(wait.session)?.stepAside?.() : undefined
  using leaving = new DisposableStack()
  floor.waits.add(wait)
  leaving.defer(() => floor.waits.delete(wait))
  while (!signal.aborted) {
    const pause = AbortSignal.timeout(Math.max(0, Math.min(LOOK_AGAIN_MS, deadline - Date.now())))
    const bell = once(signals, 'mail', { signal: pause }).catch(() => {})
    const found = await look()
    if (found !== null || Date.now() >= deadline) return found
    await bell
  }
  return null
}
