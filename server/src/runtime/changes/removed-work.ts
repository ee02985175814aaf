// An outward action waits for the chairman, who may meanwhile remove work that its commit holds.
import type { Run } from '../../domain/runs/run.ts'
import { hasDrafts } from '../../pipeline/requests/actions.ts'
import { changesById } from '../../store/changes.ts'
import { projectOf } from '../projects/folders.ts'
import { type ChangeParts, readChanges } from './current.ts'
import { Refusal } from './refusal.ts'

/** Refuses to let `commit` go outward with work that was discarded, undone or reset away since it was delivered. */
export async function refuseRemovedWork(parts: ChangeParts, run: Run, commit: string): Promise<void> {
  const { project, repository, stack } = await readChanges(parts, projectOf(run).id)
  const { branches } = repository
  const about = run.change?.run_id ?? run.revision?.change
  const changes = await changesById(parts.core.database, about ? [about, ...(run.change?.needs ?? [])] : [])
  for (const change of changes.filter(({ state }) => state !== 'pending')) {
    const isKept = change.state === 'accepted' && (await branches.holds(stack.tip, change))
    if (!isKept) throw new Refusal((say) => say.holdsRemovedChange(change.run_id))
  }
  const stoodOn = run.change?.state === 'accepted' || hasDrafts(run) ? commit : run.delivery?.tip
  if (stoodOn && !(await branches.reaches(stack.tip, stoodOn)))
    throw new Refusal((say) => say.holdsRemovedCommit(project.branch, stoodOn))
}
