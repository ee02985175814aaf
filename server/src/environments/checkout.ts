// The files of a checkout that nobody has worked in.
import { type Dirent, lstatSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { unlessFailing } from '../system/unless-failing.ts'
import { BYTES, fingerprint, onDisk } from '../workspace/git/files.ts'
import { readIndex } from '../workspace/git/index-file.ts'
import type { Fingerprints } from './contract.ts'

/** A folder's name ends with a slash. Git's own folders are left out. */
export function childrenOf(root: string, folder: string): string[] {
  const entries: Dirent[] = readdirSync(onDisk(root, folder), { withFileTypes: true, encoding: BYTES })
  return entries
    .filter(({ name }) => name !== '.git')
    .map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''))
}

export const isFolder = (entry: string): boolean => entry === '' || entry.endsWith('/')

export const textOf = (root: string, file: string): string =>
  unlessFailing(() => readFileSync(onDisk(root, file), BYTES)) ?? ''

export const sizeOf = (root: string, file: string): number =>
  unlessFailing(() => lstatSync(onDisk(root, file)).size) ?? 0

/** The folder itself, and all that is in it at any depth. */
export function everythingIn(root: string, folder: string): string[] {
  const inside = childrenOf(root, folder)
  return [folder, ...inside.flatMap((entry) => (isFolder(entry) ? everythingIn(root, entry) : entry))]
}

/** Only the files that git's index lacks are read: those of submodules, and those that `copy` brought. */
export async function fingerprintsOf(root: string): Promise<Fingerprints> {
  const index = readIndex(path.join(root, '.git', 'index'))
  const tracked = new Map(index.map((entry) => [entry.path, `${entry.mode} ${entry.id}`]))
  const found: Fingerprints = new Map()
  for (const file of everythingIn(root, '').filter((entry) => !isFolder(entry)))
    found.set(file, tracked.get(file) ?? (await fingerprint(root, file)))
  return found
}
