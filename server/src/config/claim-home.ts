import { mkdirSync } from 'node:fs'
import { messageOf, Problem } from '../domain/problem.ts'
import { type Home, makeDataFolder } from './home.ts'
import { type Lock, tryLock } from '../system/lock.ts'

/** Makes the data folder, and holds it for this process alone. */
export function claimHome(home: Home): Lock {
  try {
    makeFolders(home)
  } catch (cause) {
    throw new Problem(
      `Cannot use ${home.root} as the data folder (${messageOf(cause)}). Set ECHELON_HOME to a folder you can write.`,
      { cause },
    )
  }
  const lock = tryLock(home.lock, 200)
  if (lock) return lock
  throw new Problem(
    `Echelon is already running on ${home.root}. Use that one, stop it, or give this one another ECHELON_HOME and ECHELON_PORT.`,
  )
}

function makeFolders(home: Home): void {
  makeDataFolder(home.root)
  const { outbox, projects, mirrors, worktrees, scratch, caches, spool } = home
  for (const folder of [outbox, projects, mirrors, worktrees, scratch, caches, spool]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
  }
}
