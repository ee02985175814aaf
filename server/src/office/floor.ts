// What this server knows of the office beyond the database: who is reading mail, and who waits for whom.
import { capacity } from '../capacity.ts'
import type { Config } from '../config.ts'
import { type Lane, openLane } from '../runtime/lanes.ts'
import { officeKey } from './caller.ts'

const MAIL_PLACES = 3

/** A session whose mail is being seen to. */
export interface Desk {
  /** Stops its current call. */
  control: AbortController
  done: Promise<void>
  /** Gives up its place in the pool while it only waits, or the pool could fill with waiting parents. */
  stepAside?: () => AsyncDisposable
}

export interface Wait {
  session: string
  on: string[]
}

export interface Floor {
  key: Buffer
  url: string
  lanes: Record<'agent' | 'child', Lane>
  desks: Map<string, Desk>
  waits: Set<Wait>
}

export async function openFloor({ home, port, office }: Config): Promise<Floor> {
  const places = Math.max(1, Math.min(office.children, await capacity()))
  return {
    key: officeKey(home),
    url: `http://127.0.0.1:${port}/mcp`,
    lanes: { agent: openLane(MAIL_PLACES), child: openLane(places) },
    desks: new Map(),
    waits: new Set(),
  }
}

/** Whether this wait, through the waits of others, is in the end for its own session. */
export function isDeadlock({ waits }: Floor, wait: Wait): boolean {
  const reached = new Set(wait.on)
  for (const session of reached) {
    for (const other of waits) if (other.session === session) for (const next of other.on) reached.add(next)
  }
  return reached.has(wait.session)
}
