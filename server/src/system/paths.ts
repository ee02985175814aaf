// Paths and links, read synchronously. What this user cannot reach counts as absent.
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { unlessFailing } from './unless-failing.ts'

const MOST_LINKS = 40

export function expandHome(given: string, home: string = homedir()): string {
  return given.replace(/^~(?=$|\/)/, () => home)
}

export function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)
}

/** Follows symbolic links in a path whose last parts may not exist. */
export function resolved(file: string): string {
  // Most that are asked about are absent, and an exception costs ten times this look.
  const isThere = existsSync(file) || file === path.dirname(file)
  const real = isThere && unlessFailing(() => realpathSync.native(file))
  return real || path.join(resolved(path.dirname(file)), path.basename(file))
}

/** Every symbolic link that is passed on the way to a file, by its own real path. */
export function linksToward(file: string): string[] {
  const links: string[] = []
  const parts = file.split(path.sep)
  let at: string = path.sep
  while (parts.length > 0 && links.length < MOST_LINKS) {
    at = path.join(at, parts.shift() ?? '')
    if (!entryAtSync(at)?.isSymbolicLink()) continue
    links.push(at)
    const target = readlinkSync(at)
    parts.unshift(...target.split(path.sep))
    at = path.isAbsolute(target) ? path.sep : path.dirname(at)
  }
  return links
}

export const entryAtSync = (file: string): Stats | undefined =>
  unlessFailing(() => lstatSync(file, { throwIfNoEntry: false }))

export const namesInSync = (folder: string): string[] => unlessFailing(() => readdirSync(folder)) ?? []

export const textOf = (file: string): string =>
  (existsSync(file) && unlessFailing(() => readFileSync(file, 'utf8'))) || ''

export const filesIn = (folder: string): string[] =>
  namesInSync(folder).map((name) => path.join(folder, name))
