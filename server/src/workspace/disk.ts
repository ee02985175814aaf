// File operations that a crash cannot leave half done, and that follow no symbolic link.
import type { PathLike, Stats } from 'node:fs'
import { lstat, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises'
import path from 'node:path'
import { execa } from 'execa'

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

export async function removeTree(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 })
  try {
    await remove()
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error
    // Some tools, Go among them, leave folders that their owner may not write to.
    await execa('chmod', ['-R', 'u+rwX', folder], { reject: false })
    await remove()
  }
}

/** Builds a folder beside its place and renames it in, so that it is either whole or absent. */
export async function buildOnce(folder: string, build: (draft: string) => Promise<void>): Promise<void> {
  if (await entryAt(folder)) return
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
