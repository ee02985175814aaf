// The file of settings: which it is, and what it says. Many programs keep a .env, and only Echelon's own is used.
import { readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { parse } from 'dotenv'
import type { Variables } from '../domain/environment.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { type Home, makeDataFolder } from './home.ts'
import { ROOT } from '../system/installation.ts'

export interface Dotenv {
  /** With no file of settings, the data folder's, which does not exist. */
  file: string
  source: 'named' | 'working folder' | 'remembered' | 'data folder' | 'none'
  /** What relative paths in the settings start from. */
  folder: string
  /** The working folder's `.env`, when it is not used. */
  ignored: { file: string; isReadable: boolean; namesDatabase: boolean } | null
}

const LARGEST_BYTES = 1_000_000

/** `home` is the data folder that the environment alone names. A file that sets one of `marks` is Echelon's. */
export function findDotenv(environment: Variables, cwd: string, home: Home, marks: string[]): Dotenv {
  const { ECHELON_ENV_FILE: named, ECHELON_SESSION: session } = environment
  if (named) {
    const file = path.resolve(cwd, named)
    // A session is told even when its company has no such file.
    if (session || isFile(file)) return { file, source: 'named', folder: cwd, ignored: null }
    throw new Problem(`ECHELON_ENV_FILE names ${file}, which is not a file. Correct it, or unset it.`)
  }

  const here = path.resolve(cwd, '.env')
  const remembered = rememberedDotenv(home)
  const inHome = path.join(home.root, '.env')
  const found = peek(here)
  const isOwn =
    Object.keys(found ?? {}).some((name) => marks.includes(name)) ||
    [ROOT, home.root].some((folder) => isSame(folder, cwd)) ||
    (remembered !== null && isSame(remembered, here))
  if (isOwn && isFile(here)) return { file: here, source: 'working folder', folder: cwd, ignored: null }

  const ignored = isFile(here)
    ? { file: here, isReadable: found !== null, namesDatabase: !!found?.SUPABASE_DB_URL }
    : null
  if (remembered && isFile(remembered))
    return { file: remembered, source: 'remembered', folder: path.dirname(remembered), ignored }
  return isFile(inHome)
    ? { file: inHome, source: 'data folder', folder: home.root, ignored }
    : { file: inHome, source: 'none', folder: cwd, ignored }
}

export function readDotenv(file: string): Variables {
  const text = isFile(file) ? textOf(file) : ''
  if (text.includes('\0')) throw new Problem(`${file} is not UTF-8 text. Save it as UTF-8.`)
  return parse(text)
}

/** What can be made out, even of UTF-16. Null for a pipe, whose reader would wait, and for what cannot be read. */
export function peek(file: string): Variables | null {
  const stats = unlessFailing(() => statSync(file))
  if (!stats?.isFile() || stats.size > LARGEST_BYTES) return null
  return unlessFailing(() => parse(readFileSync(file, 'utf8').replaceAll(/[\0\ufffd]/g, ''))) ?? null
}

export function rememberedDotenv(home: Home): string | null {
  return unlessFailing(() => readFileSync(home.settingsPath, 'utf8')) || null
}

/** Commands in other folders then use the same file. A pipe or /dev/null is not there for them. */
export function rememberDotenv(home: Home, { file, source }: Dotenv): void {
  if (source === 'none') return
  if (!peek(file)) return rmSync(home.settingsPath, { force: true })
  makeDataFolder(home.root)
  writeFileSync(home.settingsPath, file, { mode: 0o600 })
}

/** A folder named .env is a Python environment. A pipe or /dev/null may stand for a file. */
function isFile(file: string): boolean {
  return unlessFailing(() => !statSync(file).isDirectory()) ?? false
}

function isSame(one: string, other: string): boolean {
  return unlessFailing(() => realpathSync(one) === realpathSync(other)) ?? false
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch (cause) {
    throw new Problem(`The settings cannot be read (${messageOf(cause)}). Let this user read ${file}.`, {
      cause,
    })
  }
}
