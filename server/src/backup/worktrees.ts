// Unfinished work: each task's worktree, with the record that the mirror keeps of it.
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { z } from 'zod'
import type { Config } from '../config/config.ts'
import { namesIn, removeTree, unlessMissing } from '../system/files.ts'
import { CACHES } from '../workspace/caches.ts'
import { restoredRecord } from '../workspace/commit/setup-files.ts'
import { fields, type GitContext, privateVariables, tryGit } from '../workspace/git/git.ts'
import { viewOf } from '../workspace/mirror/mirror.ts'
import { type Copying, copyTree } from './copy.ts'

export interface TaskWorktree {
  folder: string
  mirror: string
  records: string
  /** The record's text. It changes or goes when the server remakes or removes the worktree. */
  record: string
}

/** A job's own worktree is left out, because the job makes it again. Paths are relative to the home. */
export async function listTaskWorktrees(root: string): Promise<TaskWorktree[]> {
  const found: TaskWorktree[] = []
  for (const project of await namesIn(path.join(root, 'worktrees'))) {
    for (const name of await namesIn(path.join(root, 'worktrees', project))) {
      const mirror = `mirrors/${project}.git`
      const records = `${mirror}/sources/${name}`
      const record = await unlessMissing(readFile(path.join(root, records, 'source.json'), 'utf8'))
      if (record === null || name.startsWith('job-')) continue
      found.push({ folder: `worktrees/${project}/${name}`, mirror, records, record })
    }
  }
  return found
}

export async function copyWorktree(config: Config, copying: Copying, worktree: TaskWorktree): Promise<void> {
  const { folder, records } = worktree
  const at = (name: string): string => path.join(copying.from, name)
  const gitDir = at(worktree.mirror)
  const mirror = { gitDir, cwd: gitDir, env: { ...privateVariables(config.env), GIT_DIR: gitDir } }
  const view = viewOf(mirror, at(folder), at(`${records}/index`))
  // Files that the project's settings copied in are ignored too, but nothing would bring them back.
  const { copied } = z.object({ copied: z.array(z.string()) }).parse(JSON.parse(worktree.record))
  const ignored = (await listIgnored(view, '--exclude-standard')).filter(
    (file) => !copied.some((kept) => `${kept}/`.startsWith(`${file}/`) || file.startsWith(`${kept}/`)),
  )
  const leftOut = new Set([...ignored, CACHES].map((file) => `${folder}/${file}`))
  await mkdir(path.join(copying.to, 'worktrees'), { recursive: true, mode: 0o700 })
  await copyTree(copying, folder, (name) => leftOut.has(name))
  await copyTree(copying, records)
}

/** `root` is a data folder that is being restored. */
export async function markWorktreesRestored(root: string): Promise<void> {
  for (const { records, record } of await listTaskWorktrees(root))
    await writeFile(path.join(root, records, 'source.json'), restoredRecord(record))
}

export async function dropWorktree(copying: Copying, { folder, records }: TaskWorktree): Promise<void> {
  for (const name of [folder, records]) await removeTree(path.join(copying.to, name))
  for (const link of copying.links.keys()) if (link.startsWith(`${folder}/`)) copying.links.delete(link)
}

/** Untracked files and folders that match the rule. Where git cannot say, there are none, and all is kept. */
export async function listIgnored(context: GitContext, rule: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--directory', rule]
  const result = await tryGit(context, args).catch(() => null)
  return result?.code === 0 ? fields(result.stdout.toString()).map((file) => file.replace(/\/$/, '')) : []
}
