import { existsSync, linkSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import type { FileChange } from '../domain/check.ts'
import { mergeBases, writeCommit } from './commits.ts'
import type { WorktreeSource } from './contract.ts'
import { copyIn } from './copy.ts'
import { removeTree } from './disk.ts'
import { git } from './git.ts'
import { changes } from './history.ts'
import { mergeFiles, stillMarked } from './merge.ts'
import { type Mirror, viewOf, withDraft, writeWhole } from './mirror.ts'
import { snapshot } from './snapshot.ts'
import { makeWorkerRepository } from './worker-repository.ts'

export interface Worktree {
  mirror: Mirror
  folder: string
  /** Holds the record and the server's index, out of the worker's reach. */
  records: string
}

/** Written last and removed first, so a worktree without one is half made. */
const SourceRecord = z.object({
  source: z.object({ base: z.string(), carry: z.string().nullable(), copy: z.array(z.string()) }),
  copied: z.array(z.string()),
  conflicts: z.array(z.string()),
  /** Dates the worktree's commits, so that committing the same files twice gives one commit. */
  time: z.number(),
  /** The files as the setup command left them. Null until it has run. */
  prepared: z.string().nullable().default(null),
})
type SourceRecord = z.infer<typeof SourceRecord>

/** True when the worktree was made anew. */
export async function openWorktree(
  worktree: Worktree,
  wanted: WorktreeSource,
  checkout: string,
): Promise<boolean> {
  const { mirror, folder, records } = worktree
  const { base } = wanted
  const source = { base, carry: wanted.carry ?? null, copy: wanted.copy ?? [] }
  if (existsSync(records) || existsSync(folder)) {
    if (JSON.stringify(readRecord(worktree)?.source) === JSON.stringify(source)) return false
    await removeWorktree(worktree)
  }
  for (const made of [folder, records]) mkdirSync(made, { recursive: true })
  const index = path.join(records, 'index')
  const conflicts = await withDraft(mirror, async (draft) => {
    const view = viewOf(mirror, folder, draft)
    await git(view, ['read-tree', '--reset', '-u', base])
    const { carry } = source
    const conflicts = carry
      ? await mergeFiles(mirror, view, {
          bases: await mergeBases(mirror, base, carry),
          ours: base,
          theirs: carry,
        })
      : []
    renameSync(draft, index)
    return conflicts
  })
  const copied = await copyIn(checkout, folder, source.copy)
  makeWorkerRepository(mirror, folder, { base, index, copied })
  if (wanted.throwaway) return true
  const record: SourceRecord = {
    source,
    copied,
    conflicts,
    time: Math.floor(Date.now() / 1000),
    prepared: null,
  }
  await writeWhole(mirror, recordFile(worktree), JSON.stringify(record))
  return true
}

export async function commitWorktree(
  worktree: Worktree,
  message: string,
): Promise<{ commit: string; files: FileChange[]; unresolved: string[] }> {
  const { mirror } = worktree
  const { record, tree } = await readFiles(worktree)
  const { base, carry } = record.source
  const [commit, files, unresolved] = await Promise.all([
    writeCommit(mirror, { tree, parents: [base], time: record.time, message }),
    changes(mirror, base, tree),
    stillMarked(mirror, tree, record.conflicts),
  ])
  // A lock file that the setup command wrote is not the worker's work.
  const idle = carry === null && tree === record.prepared
  return { commit, files: idle ? [] : files, unresolved }
}

export async function isPrepared(worktree: Worktree): Promise<boolean> {
  return Boolean(readRecord(worktree)?.prepared)
}

export async function markPrepared(worktree: Worktree): Promise<void> {
  const { record, tree } = await readFiles(worktree)
  await writeWhole(worktree.mirror, recordFile(worktree), JSON.stringify({ ...record, prepared: tree }))
}

async function readFiles(worktree: Worktree): Promise<{ record: SourceRecord; tree: string }> {
  const { mirror, folder, records } = worktree
  const record = readRecord(worktree)
  if (!record) throw new Error(`There is no worktree at ${folder}`)
  const tree = await withDraft(mirror, (draft) => {
    // Git replaces an index and never edits one, so a hard link is a private copy with the original's time.
    linkSync(path.join(records, 'index'), draft)
    return snapshot(viewOf(mirror, folder, draft), record.copied)
  })
  return { record, tree }
}

export async function removeWorktree(worktree: Worktree): Promise<void> {
  rmSync(recordFile(worktree), { force: true })
  await removeTree(worktree.records, worktree.folder)
}

function readRecord(worktree: Worktree): SourceRecord | null {
  const file = recordFile(worktree)
  if (!existsSync(file) || !lstatSync(worktree.folder, { throwIfNoEntry: false })?.isDirectory()) return null
  return SourceRecord.parse(JSON.parse(readFileSync(file, 'utf8')))
}

function recordFile({ records }: Worktree): string {
  return path.join(records, 'source.json')
}
