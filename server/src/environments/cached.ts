// What a setup command left in its checkout's package caches.
import { lstatSync } from 'node:fs'
import path from 'node:path'
import { BROWSERS, CACHES, DOWNLOADS } from '../workspace/caches.ts'
import { childrenOf, isFolder } from './checkout.ts'

const inCaches = (name: string): string => `${CACHES}/${name}/`

const DOWNLOAD_FOLDERS = DOWNLOADS.map(inCaches)

export const isDownload = (entry: string): boolean => DOWNLOAD_FOLDERS.includes(entry)

/** Splits folders until `isDownload` is true of all of an entry or of none of it. Links are not followed. */
export function cachedEntries(root: string): string[] {
  function entriesIn(folder: string): string[] {
    // The links there lead to the user's own browsers, and each checkout has them.
    if (folder === inCaches(BROWSERS)) return childrenOf(root, folder).filter(isFolder)
    const isMixed = (entry: string): boolean =>
      entry === inCaches(BROWSERS) ||
      DOWNLOAD_FOLDERS.some((each) => each !== entry && each.startsWith(entry))
    return childrenOf(root, folder).flatMap((entry) =>
      isFolder(entry) && isMixed(entry) ? entriesIn(entry) : entry,
    )
  }
  const isReal = (folder: string): boolean =>
    lstatSync(path.join(root, folder), { throwIfNoEntry: false })?.isDirectory() === true
  return ['.git', CACHES].every(isReal) ? entriesIn(`${CACHES}/`) : []
}
