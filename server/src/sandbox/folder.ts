// Temporary folders of sandboxes. They are in /tmp because the path of a unix socket must be short.
import { mkdtempSync, rmdirSync, rmSync } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import path from 'node:path'
import { removeTree } from '../system/files.ts'
import { isRunning } from '../system/signals.ts'
import { filesIn, resolved } from '../system/paths.ts'
import { unlessFailing } from '../system/unless-failing.ts'

const PREFIX = 'echelon-sandbox-'
const ABANDONED_MS = 3_600_000

let nextLook = 0

export function makePrivateFolder(): string {
  return mkdtempSync(path.join(resolved('/tmp'), `${PREFIX}${process.pid}-`))
}

/** The only part of a private folder that commands can write to. */
export const tempIn = (folder: string): string => path.join(folder, 'tmp')

/** Never fails: what stays is tried again as abandoned. */
export async function removePrivateFolder(folder: string): Promise<void> {
  if (!unlessFailing(() => removeUnused(folder))) await removeTree(folder).catch(() => {})
}

/**
 * Starts no program, and throws if a command has left a file. Only `rm` may go through what a command wrote,
 * since a link that is put in a folder's place meanwhile does not lead it astray.
 */
function removeUnused(folder: string): true {
  const temp = tempIn(folder)
  // These are bubblewrap's mount points. On Linux no command can replace `temp` itself.
  if (process.platform === 'linux') for (const file of filesIn(temp)) rmdirSync(file)
  rmdirSync(temp)
  rmSync(folder, { recursive: true })
  return true
}

/** Those of runners that were killed. */
export async function removeAbandonedFolders(): Promise<void> {
  if (Date.now() < nextLook) return
  nextLook = Date.now() + ABANDONED_MS
  for (const name of await readdir('/tmp').catch(() => [])) {
    if (!name.startsWith(PREFIX) || isRunning(Number.parseInt(name.slice(PREFIX.length)))) continue
    const folder = path.join('/tmp', name)
    const entry = await lstat(folder).catch(() => null)
    if (!entry || entry.uid !== process.getuid?.()) continue
    if (Date.now() - entry.mtimeMs > ABANDONED_MS) await removePrivateFolder(folder)
  }
}
