// Holds an empty home while a company is put together inside it, and leaves it as it was if that fails.
import { existsSync } from 'node:fs'
import { chmod, mkdir, rm, rmdir, stat } from 'node:fs/promises'
import path from 'node:path'
import { messageOf, Problem } from '../domain/problem.ts'
import type { Home } from '../home.ts'
import { tryLock } from '../lock.ts'
import { namesIn, removeTree } from '../workspace/disk.ts'

const STAGING = 'restore.staging'

/** Returns the folder to work in. It is on the home's own disk, so its contents can be renamed into place. */
export async function claimEmptyHome(home: Home, undo: AsyncDisposableStack): Promise<string> {
  const { root } = home
  const made = await mkdir(root, { recursive: true, mode: 0o711 }).catch((cause: unknown) => {
    throw new Problem(
      `Cannot use ${root} as the data folder (${messageOf(cause)}). Set ECHELON_HOME to a folder you can write.`,
      { cause },
    )
  })
  undo.defer(async () => {
    // rmdir takes only an empty folder.
    for (let folder = root; made && folder.startsWith(made); folder = path.dirname(folder)) {
      await rmdir(folder).catch(() => {})
    }
  })

  const hadLock = existsSync(home.lock)
  const lock = tryLock(home.lock, 200)
  if (!lock) {
    throw new Problem(
      `Echelon is running on ${root}. Set ECHELON_HOME to a new folder, or stop Echelon and move this one aside.`,
    )
  }
  undo.defer(async () => {
    if (!hadLock) await rm(home.lock, { force: true })
    lock.release()
  })

  const lockName = path.basename(home.lock)
  const harmless = [lockName, `${lockName}-journal`, STAGING, 'lost+found', '.DS_Store']
  const found = (await namesIn(root)).find((name) => !harmless.includes(name))
  if (found) {
    throw new Problem(
      `${root} is not empty (it holds ${found}), and restore deletes nothing. Move it aside, or set ECHELON_HOME to a new folder.`,
    )
  }

  // A restore that was killed leaves its staging folder.
  const staging = undo.adopt(path.join(root, STAGING), removeTree)
  await removeTree(staging)
  await mkdir(staging, { mode: 0o700 })
  await letPostgresThrough(root)
  return staging
}

/** Under root, Postgres runs as another user. */
export async function letPostgresThrough(...folders: string[]): Promise<void> {
  if (process.getuid?.() !== 0) return
  for (const folder of folders) await chmod(folder, (await stat(folder)).mode | 0o011)
}
