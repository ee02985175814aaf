// Gives worktrees, spools, meters and finished jobs a bounded life.
import { readdir, rm } from 'node:fs/promises'
import path from 'node:path'
import { trimEnvironments } from '../../environments/store.ts'
import { isOver } from '../../pipeline/stored/rows.ts'
import type { Runners } from '../../runner/contract.ts'
import { chainsInFlight } from '../../store/calls.ts'
import { forgetOldCheckResults } from '../../store/check-results.ts'
import { forgetTaskConversations } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import type { JobQueue } from '../../store/jobs.ts'
import { livePreviewOn } from '../../store/previews.ts'
import { projectsOn } from '../../store/projects.ts'
import { loadRun } from '../../store/run-states.ts'
import { liveRunIds, runExists } from '../../store/runs.ts'
import { type Coalesced, repeat, warning } from '../../system/coalesce.ts'
import { inOrder } from '../../system/in-order.ts'
import type { Repository, Workspace } from '../../workspace/contract.ts'
import { sweepLeftOut } from '../../workspace/worktree/left-out.ts'
import { removeCopiesOfEndedRuns } from '../attachments/files.ts'
import { rescueWorktree } from '../changes/rescue.ts'
import type { Core } from '../context.ts'
import { jobIdOf } from '../jobs/supervise.ts'
import { chainMeter, dayMeter, othersMeter, runMeter } from '../limits/meters.ts'
import { jobWorktree, repositoryOf } from '../projects/folders.ts'
import { removeEmptyProjects } from './empty-projects.ts'

const CHECK_MS = 60_000
/** How often everything is gone through. A run is tidied as soon as it asks. */
const ROUND_MS = 3_600_000

/** A finished call's spool is its transcript, and is kept this long. */
const SPOOL_LIFE_MS = 3 * 86_400_000

const TASK_WORKTREE = /^run-(\d+)-task-(\d+)$/

interface CleanupParts {
  core: Core
  queue: JobQueue
  runners: Runners
  workspace: Workspace
  unqueued: Set<string>
}

export function openCleanup(parts: CleanupParts): Coalesced {
  const warn = warning(parts.core.log, 'Could not tidy up')
  const runs = new Set<number>()
  let roundAt = 0
  const cleanup = repeat(
    CHECK_MS,
    async (closing) => {
      for (const run of runs) {
        if (closing.aborted) return
        runs.delete(run)
        await tidyRun(parts, run).catch(warn)
      }
      if (closing.aborted || Date.now() - roundAt < ROUND_MS) return
      roundAt = Date.now()
      await tidyAll(parts)
    },
    warn,
  )
  parts.core.signals.on('tidy', (run) => {
    runs.add(run)
    cleanup.request()
  })
  return cleanup
}

async function tidyRun({ core, runners, workspace }: CleanupParts, id: number): Promise<void> {
  const { database } = core
  const stored = await loadRun(database, id)
  if (stored.context.project) {
    const repository = repositoryOf(workspace, stored.context)
    const names = (await repository.listWorktrees()).filter((name) => name.startsWith(`run-${id}-`))
    for (const name of names) await tidyTaskWorktree(database, repository, name)
  }
  if (!isOver(stored)) return
  await forgetTaskConversations(database, id)
  await runners.removeMeter(runMeter(id))
  await removeEmptyProjects(core, workspace)
}

async function tidyTaskWorktree(database: Database, repository: Repository, name: string): Promise<void> {
  const [, run, key] = (TASK_WORKTREE.exec(name) ?? []).map(Number)
  if (run === undefined) return
  const fate = async (): Promise<'keep' | 'remove' | 'rescue'> => {
    const stored = (await runExists(database, run)) ? await loadRun(database, run) : null
    const task = stored?.context.tasks.find((candidate) => candidate.key === key)
    if (task?.stage === 'merged') return 'remove'
    return task && stored && !isOver(stored) ? 'keep' : 'rescue'
  }
  // Asked twice: first so as not to queue behind a worker, then again because a merged task can be reopened.
  if ((await fate()) === 'keep') return
  await inOrder(name, async () => {
    const decided = await fate()
    if (decided === 'rescue') await rescueWorktree(repository, name)
    if (decided !== 'keep') await repository.removeWorktree(name)
  })
}

/** Everything is listed before the jobs are, so what a new job makes meanwhile is not taken for litter. */
async function tidyAll({ core, queue, runners, workspace, unqueued }: CleanupParts): Promise<void> {
  const { config, database, host, log } = core
  const repositories = (await projectsOn(database, host.name)).map((project) => workspace.open(project))
  const worktrees = await Promise.all(repositories.map((repository) => repository.listWorktrees()))
  const [spools, meters, scratch] = [runners.list(), runners.listMeters(), await readdir(config.home.scratch)]
  await queue.deleteFinished()
  await forgetOldCheckResults(database)
  const jobs = new Set((await queue.unfinished(database, host.name)).map(({ id }) => id))
  for (const id of unqueued) jobs.add(id)
  const preview = await livePreviewOn(database, host.name)
  if (preview) jobs.add(preview.job)
  const chains = (await chainsInFlight(database)).map(chainMeter)
  const liveMeters = [dayMeter(), othersMeter(), ...chains, ...(await liveRunIds(database)).map(runMeter)]

  for (const id of spools.filter((spool) => !jobs.has(jobIdOf(spool)))) {
    await (runners.ageMs(id) > SPOOL_LIFE_MS ? runners.remove(id) : runners.stop(id))
  }
  for (const name of meters.filter((meter) => !liveMeters.includes(meter))) await runners.removeMeter(name)
  for (const id of scratch.filter((folder) => !jobs.has(folder))) {
    await rm(path.join(config.home.scratch, id), { recursive: true, force: true })
  }
  await sweepLeftOut(config.home)
  await trimEnvironments(config.home.environments, config.environmentBytes)
  const isInUse = (name: string): boolean => [...jobs].some((job) => name.startsWith(jobWorktree(job)))
  for (const [index, repository] of repositories.entries()) {
    for (const name of (worktrees[index] ?? []).filter((worktree) => !isInUse(worktree))) {
      const tidied = TASK_WORKTREE.test(name)
        ? tidyTaskWorktree(database, repository, name)
        : repository.removeWorktree(name)
      await tidied.catch((error: unknown) => log.warn({ err: error, worktree: name }, 'A worktree is kept'))
    }
  }
  // After the worktrees, whose last commits must still know a copy of one.
  await removeCopiesOfEndedRuns(core)
  await removeEmptyProjects(core, workspace)
}
