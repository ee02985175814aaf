// Prunes each project's mirror of what no change or live run needs.
import type { ProjectRow } from '../../domain/company/rows.ts'
import { unconvertedRuns } from '../../store/changes.ts'
import { commitsOfChanges } from '../../store/needed-commits.ts'
import type { Sql } from '../../store/database.ts'
import { projectsOn } from '../../store/projects.ts'
import { loadRun } from '../../store/run-states.ts'
import { liveRunIds } from '../../store/runs.ts'
import { type Coalesced, repeat, warning } from '../../system/coalesce.ts'
import { tryLock } from '../../system/lock.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'

/** A mirror is pruned once a day, however often it is asked. */
const ROUND_MS = 3_600_000

export function openPruning({ config, database, host, log }: Core, workspace: Workspace): Coalesced {
  const warn = warning(log, 'A mirror is not pruned until the next round')
  async function pruneAll(signal: AbortSignal): Promise<void> {
    for (const project of await projectsOn(database, host.name)) {
      // The commits of an unconverted run are about to become a change.
      if (signal.aborted || (await unconvertedRuns(database, project.id)).length > 0) continue
      const lock = tryLock(config.home.historyLock)
      if (!lock) return
      await workspace
        .open(project)
        .prune({ needed: () => neededBy(database, project), signal })
        .catch((error: unknown) => signal.aborted || warn(error))
        .finally(() => lock.release())
    }
  }
  return repeat(ROUND_MS, pruneAll, warn)
}

/** The runs are read first, because a run that ends has become a change by then. */
async function neededBy(sql: Sql, { id, tip }: ProjectRow): Promise<string> {
  const runs: unknown[] = []
  for (const run of await liveRunIds(sql)) {
    const { context } = await loadRun(sql, run)
    if (context.project?.id === id) runs.push(context)
  }
  return JSON.stringify([tip, runs, await commitsOfChanges(sql, id)])
}
