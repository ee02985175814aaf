// Commits a task's worktree, by the choices that its worker and the chairman have made.
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import type { Results } from '../../pipeline/core/events.ts'
import type { Choices, Repository } from '../../workspace/contract.ts'
import { openNotebook } from '../../workspace/notebook.ts'
import { taskWorktree } from '../projects/folders.ts'

export async function commitTask(
  repository: Repository,
  run: Run,
  { key, spec, approved, declined, carry }: Task,
  { include, keep }: Pick<Choices, 'include' | 'keep'>,
): Promise<Results['commit']> {
  const choices = { approved, declined, include, keep }
  const change = await repository.commitWorktree(taskWorktree(run.id, key), spec.title, choices)
  // A revision must alter the change that it carries. One that was only in the way of others may pass as it is.
  if (carry !== null && carry === run.revision?.unrevised && !run.earlier?.obstacle) {
    const altered = await repository.changes(carry, change.commit)
    if (altered.length === 0) return { change: { ...change, files: [] } }
  }
  const mayTick = change.files.some(({ path }) => /\.md$/i.test(path))
  return {
    change,
    checklist: mayTick ? (await openNotebook(repository, change.commit)).checklist : undefined,
  }
}
