// Runs a project's approved setup command while the chairman reads a plan, so that the work finds its environment ready.
import { randomUUID } from 'node:crypto'
import PQueue from 'p-queue'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import { isOver } from '../../pipeline/stored/rows.ts'
import { closeLogs } from '../../store/logs.ts'
import { loadRun } from '../../store/run-states.ts'
import { warning } from '../../system/coalesce.ts'
import { shellLogging } from '../jobs/logging.ts'
import type { CheckAttempt } from '../jobs/owner.ts'
import { Cutoff } from '../jobs/supervise.ts'
import type { SandboxWait } from '../limits/sandbox-wait.ts'
import type { CheckParts } from '../proofs/checks.ts'
import { shellSpec } from '../proofs/shell-spec.ts'
import { jobWorktree, removeJobFolder, repositoryOf } from '../projects/folders.ts'

type AheadParts = CheckParts & { sandbox: SandboxWait; unqueued: Set<string> }

/** It is no job of the run, since nothing depends on it. One that a crash cuts off is left to the cleanup. */
export function openPreparingAhead(parts: AheadParts): { close(): Promise<void> } {
  const { database, log, signals } = parts.core
  const warn = warning(log, 'Could not prepare an environment ahead')
  const queue = new PQueue({ concurrency: 1 })
  const controls = new Map<number, AbortController>()

  function start(run: Run): void {
    if (controls.has(run.id)) return
    const control = new AbortController()
    controls.set(run.id, control)
    queue
      .add(() => prepare(parts, run, control.signal))
      .catch((error: unknown) => error instanceof Cutoff || warn(error))
      .finally(() => controls.delete(run.id))
  }

  function stopIfOver(id: number): void {
    if (!controls.has(id)) return
    loadRun(database, id).then((stored) => isOver(stored) && controls.get(id)?.abort(), warn)
  }

  signals.on('plan', start).on('tidy', stopIfOver)
  return {
    async close() {
      signals.off('plan', start).off('tidy', stopIfOver)
      for (const control of controls.values()) control.abort()
      await queue.onIdle()
    },
  }
}

async function prepare(parts: AheadParts, run: Run, signal: AbortSignal): Promise<void> {
  const { core, workspace, sandbox, supervisor, unqueued } = parts
  const { setup, copy } = approvedSettings(run)
  const commit = run.head
  const isStanding = setup !== null && (run.settings?.setup ?? setup) === setup
  if (!isStanding || !commit || run.project?.empty || core.config.environmentBytes === 0) return
  if (!sandbox.isAvailable() && (await sandbox.whyNone()) === null) return

  const id = randomUUID()
  const attempt: CheckAttempt = { id, hasStarted: false, signal, log: core.log, noteWait() {}, run }
  unqueued.add(id)
  try {
    await supervisor.shell(attempt, async () => {
      const source = { base: commit, copy, throwaway: true }
      const { path } = await repositoryOf(workspace, run).openWorktree(jobWorktree(id), source)
      return {
        ...(await shellSpec(parts, run, [setup], { path, commit, checkout: 'ahead' })),
        logging: await shellLogging(core, attempt, 'ahead'),
      }
    })
  } finally {
    unqueued.delete(id)
    removeJobFolder(core.config.home, workspace, attempt)
    await closeLogs(core.database, id)
  }
}
