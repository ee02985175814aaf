// Work that was not merged is put on a branch before its worktree is removed.
import { changeBranch } from '../../domain/projects/change.ts'
import type { ComparisonRow } from '../../domain/review/comparison.ts'
import type { KeptBranch } from '../../domain/runs/kept-branch.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Results } from '../../pipeline/core/events.ts'
import { saveComparisons, saveDiffs } from '../../store/diffs.ts'
import { inOrder } from '../../system/in-order.ts'
import type { Committed, Repository } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import { taskWorktree } from '../projects/folders.ts'
import { diffRows } from './diffs.ts'

export async function rescueWorktree(repository: Repository, name: string): Promise<Committed | null> {
  if (!(await repository.listWorktrees()).includes(name)) return null
  const change = await repository.commitWorktree(name, 'Keep unfinished work')
  if (change.files.length > 0) await repository.keep(`echelon/${name}`, change.commit)
  return change
}

/** For a run that gives up. Its own branch is the first: that of what it merged, or else of an unfinished task. */
export async function keepWork(core: Core, repository: Repository, run: Run): Promise<Results['keep_work']> {
  const rescued: { task: number; change: Committed }[] = []
  for (const { key } of run.tasks.filter(({ stage }) => stage !== 'merged')) {
    const name = taskWorktree(run.id, key)
    const change = await inOrder(name, () => rescueWorktree(repository, name))
    if (change) rescued.push({ task: key, change })
  }
  const kept: KeptBranch[] = []
  const comparisons: Omit<ComparisonRow, 'run_id' | 'kind'>[] = []
  for (const work of [...(await keepMerged(repository, run)), ...(await taskBranches(repository, run))]) {
    const range = { base: work.base, head: work.commit }
    kept.push({ ...work, changes: await repository.changes(range.base, range.head) })
    comparisons.push({
      name: work.branch,
      ...range,
      earlier: null,
      files: await diffRows(core, repository, range),
    })
  }
  await core.database.transaction(async (sql) => {
    await saveDiffs(sql, run.id, comparisons[0]?.files ?? [])
    await saveComparisons(sql, { run_id: run.id, kind: 'branch' }, comparisons)
  })
  return { branch: kept[0]?.branch ?? null, kept, rescued }
}

type Work = Omit<KeptBranch, 'changes'>

async function keepMerged(repository: Repository, { id, base, head, revision }: Run): Promise<Work[]> {
  if (base === null || head === null || [base, revision?.unrevised].includes(head)) return []
  const branch = await repository.keep(changeBranch(id), head)
  return [{ branch, holds: 'merged', task: null, base, commit: head }]
}

/** Those of tasks that a new plan dropped were made earlier, and come last. */
async function taskBranches(repository: Repository, { id, tasks }: Run): Promise<Work[]> {
  const titles = new Map(tasks.map(({ key, spec }) => [`echelon/${taskWorktree(id, key)}`, spec.title]))
  const works = (await repository.listKept(`echelon/run-${id}-task-`)).map(
    ({ wanted, branch, parent, commit }): Work => {
      const task = titles.get(wanted) ?? null
      return { branch, holds: task === null ? 'dropped' : 'unfinished', task, base: parent, commit }
    },
  )
  return works.toSorted((a, b) => Number(a.task === null) - Number(b.task === null))
}
