// While a run works or waits, the chairman may remove the change that it revises, or work that its outward action holds.
import { randomUUID } from 'node:crypto'
import { type ChangeRow, isDropped } from '../../domain/projects/change.ts'
import { onlyAnswers } from '../../domain/runs/routes.ts'
import type { Run } from '../../domain/runs/run.ts'
import { type Answer, answerInBoth } from '../../domain/text/change-answers.ts'
import type { Happening } from '../../pipeline/core/events.ts'
import { isCommitted } from '../../pipeline/core/jobs.ts'
import { hasDrafts, openActions } from '../../pipeline/requests/actions.ts'
import { changesById, runsOnChanges } from '../../store/changes.ts'
import type { Transaction } from '../../store/database.ts'
import { isMergedOnForge } from '../../store/pull-requests.ts'
import { loadRun } from '../../store/run-states.ts'
import { projectOf } from '../projects/folders.ts'
import { type ChangeParts, readChanges } from './current.ts'

/** Why `commit` may not go outward: it holds work that was discarded, undone or reset away since it was delivered. */
export async function findRemovedWork(parts: ChangeParts, run: Run, commit: string): Promise<Answer | null> {
  const { database } = parts.core
  const { project, repository, stack } = await readChanges(parts, projectOf(run).id)
  const { branches } = repository
  // What was merged on a forge is on the user's branch only once they pull.
  const isKept = async (change: ChangeRow): Promise<boolean> =>
    change.state === 'accepted' &&
    ((await branches.holds(stack.tip, change)) || (await isMergedOnForge(database, change.run_id)))
  const about = run.change?.run_id ?? run.revision?.change
  for (const change of await changesById(database, about ? [about, ...(run.change?.needs ?? [])] : []))
    if (change.state !== 'pending' && !(await isKept(change)))
      return (say) => say.holdsRemovedChange(change.run_id)
  const stoodOn = run.change?.state === 'accepted' || hasDrafts(run) ? commit : run.delivery?.tip
  if (!stoodOn || (await branches.reaches(stack.tip, stoodOn))) return null
  return (say) => say.holdsRemovedCommit(project.branch, stoodOn)
}

export interface RemovalParts extends ChangeParts {
  runs: {
    apply(sql: Transaction, to: { run: number; key: string }, happening: Happening): Promise<void>
  }
}

/** Cancels the revisions and outward actions of removed work, so that no card offers what would not be done. */
export async function tellRunsOfRemovals(parts: RemovalParts, project: number): Promise<void> {
  const { database } = parts.core
  for (const id of await runsOnChanges(database, project)) {
    const happening = await removalFor(parts, (await loadRun(database, id)).context)
    const to = { run: id, key: `removal ${randomUUID()}` }
    if (happening) await database.transaction((sql) => parts.runs.apply(sql, to, happening))
  }
}

async function removalFor(parts: ChangeParts, run: Run): Promise<Happening | null> {
  if (openActions(run).length > 0) {
    const why = run.head && (await findRemovedWork(parts, run, run.head))
    return why ? { type: 'work_removed', why: answerInBoth(why) } : null
  }
  if (!run.revision || onlyAnswers(run.route) || isCommitted(run)) return null
  const [change] = await changesById(parts.core.database, [run.revision.change])
  return change && isDropped(change) ? { type: 'change_dropped', change: change.run_id } : null
}
