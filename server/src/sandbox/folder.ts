// Temporary folders of sandboxes. They are in /tmp because the path of a unix socket must be short.
import { mkdtempSync } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import path from 'node:path'
import { removeTree } from '../system/files.ts'
import { isRunning } from '../system/signals.ts'
import { resolved } from '../system/paths.ts'

const PREFIX = 'echelon-sandbox-'
const ABANDONED_MS = 3_600_000

let nextLook = 0

export function makePrivateFolder(): string {
  return mkdtempSync(path.join(resolved('/tmp'), `${PREFIX}${process.pid}-`))
}

/** Never fails: what stays is tried again as abandoned. */
export async function removePrivateFolder(folder: string): Promise<void> {
  await removeTree(folder).catch(() => {})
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
