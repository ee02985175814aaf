// What the server knows about a worktree. Paths in it are git's bytes, apart from `copied` and `conflicts`.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { FileNote, Side } from '../../domain/runs/file-note.ts'
import { writeInMirror } from '../mirror/mirror.ts'
import type { Worktree } from './worktree.ts'

const Fingerprints = z.record(z.string(), z.string())

/** Written last and removed first, so a worktree without one is half made. */
export const SourceRecord = z.object({
  source: z.object({ base: z.string(), carry: z.string().nullable(), copy: z.array(z.string()) }),
  copied: z.array(z.string()),
  conflicts: z.array(z.string()),
  /** Dates the worktree's commits, so that committing the same files twice gives one commit. */
  time: z.number(),
  /** Each conflicted path as the merge left it. */
  merged: Fingerprints.default({}),
  missing: z.array(FileNote).default([]),
  /** The paths that a worker had changed before the setup command first started. */
  beforeSetup: z.array(z.string()).nullable().default(null),
  /** What the setup command left: a tree, or the files it changed and the paths to pass over. Null until it has run. */
  prepared: z
    .union([
      z.string(),
      z.object({ files: Fingerprints, skipped: z.array(z.string()), finished: z.boolean().default(true) }),
    ])
    .nullable()
    .default(null),
  /** It came from a backup, which holds no ignored files, so the setup command has to run again. */
  isRestored: z.boolean().optional(),
  /** The choices made so far. A rescue commits by them too. */
  approved: z.array(z.string()).default([]),
  declined: z.array(z.string()).default([]),
  included: z.array(z.string()).default([]),
  sides: z.record(z.string(), Side).default({}),
})
export type SourceRecord = z.infer<typeof SourceRecord>

export function readRecord(worktree: Worktree): SourceRecord | null {
  const file = recordFile(worktree)
  if (!existsSync(file) || !lstatSync(worktree.folder, { throwIfNoEntry: false })?.isDirectory()) return null
  return SourceRecord.parse(JSON.parse(readFileSync(file, 'utf8')))
}

export function recordOf(worktree: Worktree): SourceRecord {
  const record = readRecord(worktree)
  if (!record) throw new Error(`There is no worktree at ${worktree.folder}`)
  return record
}

export function writeRecord(worktree: Worktree, record: z.input<typeof SourceRecord>): Promise<void> {
  return writeInMirror(worktree.mirror, recordFile(worktree), JSON.stringify(record))
}

export function recordFile({ records }: Worktree): string {
  return path.join(records, 'source.json')
}

export function indexFile({ records }: Worktree): string {
  return path.join(records, 'index')
}
