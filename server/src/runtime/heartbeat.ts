// Lets a page on a hosted Supabase tell that a server is there to take its orders.
import { markHost } from '../store/hosts.ts'
import type { Runtime } from './context.ts'

/** The view `host_status` allows for one missed beat. */
const EVERY_MS = 30_000

export async function openHeartbeat({ database }: Runtime): Promise<{ close(): Promise<void> }> {
  const mark = (online: boolean): Promise<void> => markHost(database, online).catch(() => {})
  await mark(true)
  const timer = setInterval(() => void mark(true), EVERY_MS)
  return {
    close() {
      clearInterval(timer)
      return mark(false)
    },
  }
}
