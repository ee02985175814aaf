import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { fillIn } from './checkout.ts'
import { mergeBases } from '../mirror/commits.ts'
import type { WorktreeSource } from '../contract.ts'
import { copyIn } from './copy.ts'
import { removeTree } from '../../system/files.ts'
import { asBytes, conflictState } from '../git/files.ts'
import { git } from '../git/git.ts'
import { saveLeftOut } from './left-out.ts'
import { convertFiles, markUnchanged } from './line-endings.ts'
import { mergeFiles } from '../mirror/merge.ts'
import { unconverted, viewOf, withDraft } from '../mirror/mirror.ts'
import { readSeenRefs } from '../user/seen-refs.ts'
import { indexFile, readRecord, recordFile, writeRecord } from './source-record.ts'
import { makeWorkerRepository } from './worker-repository.ts'
import type { Worktree } from './worktree.ts'

/** True when the worktree was made anew. */
export async function openWorktree(worktree: Worktree, wanted: WorktreeSource): Promise<boolean> {
  const { mirror, folder, records, user } = worktree
  const { base } = wanted
  const source = { base, carry: wanted.carry ?? null, copy: wanted.copy ?? [] }
  if (existsSync(records) || existsSync(folder)) {
    if (JSON.stringify(readRecord(worktree)?.source) === JSON.stringify(source)) return false
    await removeWorktree(worktree)
  }
  for (const made of [folder, records]) mkdirSync(made, { recursive: true })
  const index = indexFile(worktree)
  const checkingOut = withDraft(mirror, async (draft) => {
    const view = viewOf(mirror, folder, draft)
    const { carry } = source
    await git(carry ? await unconverted(mirror, view) : view, ['read-tree', '--reset', '-u', base])
    const conflicts = carry
      ? await mergeFiles(mirror, view, {
          bases: wanted.carryFrom ? [wanted.carryFrom] : await mergeBases(mirror, base, carry),
          ours: base,
          theirs: carry,
        })
      : []
    if (carry) await convertFiles(view)
    await markUnchanged(view)
    renameSync(draft, index)
    return conflicts
  })
  const reading = Promise.all([wanted.throwaway ? null : worktree.rules(), readSeenRefs(mirror)])
  // Git must not write on after a failure has been reported.
  await Promise.allSettled([checkingOut, reading])
  const [conflicts, [rules, refs]] = [await checkingOut, await reading]
  const { missing, modules } = await fillIn(worktree)
  const copied = await copyIn(user.project, folder, source.copy)
  const excludes = (rules?.excludes ?? '') + copied.map((file) => `/${asBytes(file)}\n`).join('')
  makeWorkerRepository(worktree, folder, { base, index, excludes, modules, refs: refs ?? {} })
  if (wanted.throwaway) return true
  const merged: Record<string, string> = {}
  for (const file of conflicts.map(asBytes)) merged[file] = await conflictState(folder, file)
  const time = Math.floor(Date.now() / 1000)
  await writeRecord(worktree, { source, copied, conflicts, merged, missing, time })
  return true
}

export async function removeWorktree(worktree: Worktree): Promise<void> {
  await saveLeftOut(worktree)
  rmSync(recordFile(worktree), { force: true })
  await removeTree(worktree.records, worktree.folder)
}
