import { setTimeout as sleep } from 'node:timers/promises'

type Truthy<Value> = Exclude<Value, false | 0 | '' | null | undefined>

/** Waits until `look` gives something truthy. The timeout only bounds a hang. */
export async function until<Found>(
  look: () => Found | Promise<Found>,
  { timeoutMs = 90_000, everyMs }: { timeoutMs?: number; everyMs?: number } = {},
): Promise<Truthy<Found>> {
  // Made before the first wait, so that its stack names the caller.
  const timeout = new Error(`Gave up after ${timeoutMs / 1000} s of waiting for ${look.toString()}`)
  const began = Date.now()
  // Looking costs CPU, so a long wait looks less often.
  const pause = (): number => everyMs ?? Math.min(40 + (Date.now() - began) / 20, 200)
  for (; Date.now() < began + timeoutMs; await sleep(pause())) {
    const found = await look()
    if (found) return found as Truthy<Found>
  }
  throw timeout
}
