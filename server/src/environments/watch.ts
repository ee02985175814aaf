// Finds out what a command read and wrote in a checkout, from the times that the file system keeps.
// By default, Linux and macOS note the first read of a file after it was written.
import {
  type BigIntStats,
  existsSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { CLOCK_STEP_MS } from '../system/files.ts'
import { onDisk } from '../workspace/git/files.ts'
import { readIndex, recordStats } from '../workspace/git/index-file.ts'
import { childrenOf, everythingIn, isFolder } from './checkout.ts'

const INDEX = '.git/index'

export interface Seen {
  /** The files that it read, changed or removed. */
  read: string[]
  listed: string[]
  /** It read a branch, a tag or the index. Git needs none of them to set a setting, as husky does. */
  readHistory: boolean
  /** A new folder is one name, with its slash. */
  written: string[]
  removed: string[]
}

/** Resets the access times of the checkout's files. Call the result after the command. */
export async function watchCheckout(root: string): Promise<() => Seen> {
  const notes = notedReads(root)
  const statOf = (entry: string): BigIntStats => lstatSync(onDisk(root, entry), { bigint: true })
  const before = new Map<string, BigIntStats>()
  const refs = [...everythingIn(root, '.git/refs/').filter((entry) => !isFolder(entry)), '.git/packed-refs']
  for (const entry of [...everythingIn(root, ''), ...refs]) {
    const { atimeNs, mtimeNs } = statOf(entry)
    const isUnread = atimeNs < mtimeNs || (atimeNs === mtimeNs && process.platform === 'linux')
    if (!isUnread) lutimesSync(onDisk(root, entry), 0, Number(mtimeNs) / 1e9)
    before.set(entry, statOf(entry))
  }
  freshenIndex(root, before)
  const history = [...refs, INDEX]
  before.set(INDEX, statOf(INDEX))
  await sleep(CLOCK_STEP_MS)

  return () => {
    const seen: Seen = { read: [], listed: [], readHistory: false, written: [], removed: [] }
    const wasRead = (entry: string): boolean =>
      !notes[isFolder(entry) ? 'folders' : 'files'] || statOf(entry).atimeNs !== before.get(entry)?.atimeNs
    const left = new Set(history)
    function visit(folder: string): void {
      left.add(folder)
      if (wasRead(folder)) seen.listed.push(folder)
      for (const entry of childrenOf(root, folder)) {
        const old = before.get(entry)
        if (!old) seen.written.push(entry)
        else if (isFolder(entry)) visit(entry)
        else {
          left.add(entry)
          const isChanged = statOf(entry).ctimeNs !== old.ctimeNs
          if (isChanged) seen.written.push(entry)
          if (isChanged || wasRead(entry)) seen.read.push(entry)
        }
      }
    }
    visit('')
    seen.removed = [...before.keys()].filter((entry) => !left.has(entry))
    seen.read.push(...seen.removed.filter((entry) => !isFolder(entry)))
    return { ...seen, readHistory: history.some((file) => !existsSync(onDisk(root, file)) || wasRead(file)) }
  }
}

/** A file system that is mounted with `noatime` notes none. Everything then counts as read. */
function notedReads(root: string): { files: boolean; folders: boolean } {
  const folder = path.join(root, '.git', 'probe')
  const file = path.join(folder, 'file')
  mkdirSync(folder)
  writeFileSync(file, 'x')
  for (const each of [folder, file]) lutimesSync(each, 0, new Date())
  readdirSync(folder)
  readFileSync(file)
  const notes = { files: lstatSync(file).atimeMs > 0, folders: lstatSync(folder).atimeMs > 0 }
  rmSync(folder, { recursive: true })
  return notes
}

/**
 * Git reads each file whose times differ from its index, or that is as new as the index. A version taken from
 * `git describe --dirty` would then look like a build from the source.
 */
function freshenIndex(root: string, stats: Map<string, BigIntStats>): void {
  const index = path.join(root, INDEX)
  const entries = readIndex(index).flatMap((entry) => {
    const stat = stats.get(entry.path)
    return stat ? [[entry, stat] as const] : []
  })
  recordStats(index, new Map(entries))
  lutimesSync(index, 0, new Date(Date.now() + 1000))
}
