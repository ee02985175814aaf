// Reads that take a missing file as an answer, and the making and removing of whole folders.
import { existsSync, type PathLike, type Stats } from 'node:fs'
import { lstat, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises'
import path from 'node:path'
import { runBriefly, runProgram } from './run-program.ts'

/** With no PATH, Node looks in the system's own folders. */
const SYSTEM_PROGRAM = { cwd: '/', env: {}, timeoutMs: 3_600_000 }

/** A file's times move in steps of the kernel's clock. */
export const CLOCK_STEP_MS = 12

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code))
}

export async function unlessMissing<T>(reading: Promise<T>): Promise<T | null> {
  try {
    return await reading
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null
    throw error
  }
}

export function entryAt(file: PathLike): Promise<Stats | null> {
  return unlessMissing(lstat(file))
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await unlessMissing(readdir(folder))) ?? []
}

export async function removeTree(...folders: string[]): Promise<void> {
  const paths = folders.map((folder) => path.resolve(folder))
  // Node's own rm would keep the server busy for seconds with a node_modules.
  if ((await runBriefly('rm', ['-rf', ...paths], SYSTEM_PROGRAM)).code === 0) return
  // Some tools, Go among them, leave folders that their owner may not write to.
  await runProgram('chmod', ['-R', 'u+rwX', ...paths], SYSTEM_PROGRAM)
  for (const folder of paths) await rm(folder, { recursive: true, force: true, maxRetries: 3 })
}

/** Keeps links, modes and times. Where the file system can, a copy shares its blocks until one is written. */
export async function copyTrees(sources: string[], folder: string, signal?: AbortSignal): Promise<void> {
  const clone = process.platform === 'darwin' ? '-c' : '--reflink=auto'
  const { code, stderr } = await runProgram('cp', ['-a', clone, ...sources, folder], {
    ...SYSTEM_PROGRAM,
    signal,
  })
  if (code !== 0) throw new Error(stderr.slice(0, 1000))
}

export async function removeOlderThan(folder: string, ms: number): Promise<void> {
  for (const file of (await namesIn(folder)).map((name) => path.join(folder, name))) {
    const entry = await entryAt(file)
    if (entry && Date.now() - entry.mtimeMs > ms) await removeTree(file)
  }
}

/** Builds a folder beside its place and renames it in, so that it is either whole or absent. */
export async function buildOnce(folder: string, build: (draft: string) => Promise<void>): Promise<void> {
  if (existsSync(folder)) return
  await mkdir(path.dirname(folder), { recursive: true })
  const draft = await mkdtemp(path.join(path.dirname(folder), '.draft-'))
  try {
    await build(draft)
    await rename(draft, folder)
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error
  } finally {
    await removeTree(draft)
  }
}
