import { readFile, stat } from 'node:fs/promises'
import path from 'node:path'
import { unlessMissing } from '../../system/files.ts'

const textAt = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '')

/** The git folder of a checkout, a linked worktree or a submodule. Null when there is none. */
export async function gitDirOf(checkout: string): Promise<string | null> {
  const dotGit = path.join(checkout, '.git')
  const entry = await unlessMissing(stat(dotGit))
  if (!entry?.isFile()) return entry && dotGit
  const own = path.resolve(checkout, (await textAt(dotGit)).replace(/^gitdir: /, '').trim())
  const shared = path.resolve(own, (await textAt(path.join(own, 'commondir'))).trim())
  return (await unlessMissing(stat(shared))) && shared
}
