import { mkdir } from 'node:fs/promises'
import path from 'node:path'
import { type Home, makeDataFolder } from '../config/home.ts'
import { Problem } from '../domain/problem.ts'
import { tryLock } from '../system/lock.ts'
import { poll } from '../system/poll.ts'

const LOCK_WAIT_MS = 60_000

export async function makeTerminalsFolder(home: Home, ...inside: string[]): Promise<string> {
  const folder = path.join(home.terminals, ...inside)
  makeDataFolder(home.root)
  await mkdir(folder, { recursive: true, mode: 0o700 })
  return folder
}

/** Commands and the server change the registry and the sessions one at a time. */
export async function inTurn<Result>(home: Home, work: () => Promise<Result>): Promise<Result> {
  const file = path.join(await makeTerminalsFolder(home), 'turn.lock')
  const lock = await poll(() => tryLock(file), { everyMs: 25, withinMs: LOCK_WAIT_MS })
  if (lock) return work().finally(() => lock.release())
  throw new Problem('Another command is still changing the sessions. Try again when it has ended.')
}
