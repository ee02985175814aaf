// Runs an outward action that the chairman has approved: at most once, and outside the sandbox.
import type { CheckResult } from '../../domain/runs/check.ts'
import type { StepOf } from '../../domain/runs/job.ts'
import { approvedSettings } from '../../domain/runs/run.ts'
import type { Results } from '../../pipeline/core/events.ts'
import type { Runners } from '../../runner/contract.ts'
import { hasActionBegun, markActionBegun } from '../../store/runs.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { workingFolder } from '../../workspace/worktree/working-folder.ts'
import { Refusal } from '../changes/refusal.ts'
import { findRemovedWork } from '../changes/removed-work.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import { Cutoff, shellIdOf, type Supervisor } from '../jobs/supervise.ts'
import { jobWorktree, openScratch, removeJobFolder, repositoryOf } from '../projects/folders.ts'
import { versionsAt } from '../projects/versions.ts'
import { type ToolParts, useTool } from './use-tool.ts'

const UNKNOWN: Results['act'] = { outcome: 'unknown', output: '' }

export interface ActParts extends ToolParts {
  workspace: Workspace
  runners: Runners
  supervisor: Supervisor
}

export async function act(
  parts: ActParts,
  attempt: RunAttempt,
  step: StepOf<'act'>,
): Promise<Results['act']> {
  const {
    core: { config, database },
    workspace,
    runners,
    supervisor,
  } = parts
  const { id, run } = attempt
  const action = run.actions.find(({ request }) => request === step.request)
  if (action?.tool) return useTool(parts, attempt, { ...step, outcome: action.outcome, tool: action.tool })
  const hasBegun = (): Promise<boolean> => hasActionBegun(database, run.id, step.request)
  // The database remembers an attempt whose spool is gone, or was another job's.
  if (!runners.has(shellIdOf(id)) && (await hasBegun())) return UNKNOWN
  // A cancel is stored with the run, so it holds though a crash lost the request to stop.
  if (action?.outcome !== 'approved') {
    if (!(await hasBegun())) return { outcome: 'skipped', output: '' }
    await runners.stop(shellIdOf(id))
  }
  try {
    const [result] = await supervisor.shell(attempt, async () => {
      const removed = run.project && (await findRemovedWork(parts, run, step.commit))
      if (removed) throw new Refusal(removed)
      const cwd = run.project
        ? await checkOut(workspace, attempt, step.commit)
        : await openScratch(config.home, id)
      const pinned = run.project && (await versionsAt(config, repositoryOf(workspace, run), step.commit))
      await markActionBegun(database, run.id, step.request)
      const { actionEnv: env, timeouts } = config
      return {
        type: 'shell',
        commands: [step.command],
        cwd,
        env: { ...env, ...pinned?.env },
        confinement: null,
        timeoutMs: timeouts.checkMs,
        asGiven: true,
      }
    })
    return result ? { outcome: outcomeOf(result), output: result.output } : UNKNOWN
  } catch (error) {
    if (error instanceof Refusal) return { outcome: 'skipped', output: '', removed: error.texts }
    if (error instanceof Cutoff && (await hasBegun())) return UNKNOWN
    throw error
  } finally {
    removeJobFolder(config.home, workspace, attempt)
  }
}

async function checkOut(workspace: Workspace, { id, run }: RunAttempt, base: string): Promise<string> {
  const repository = repositoryOf(workspace, run)
  const { path } = await repository.openWorktree(jobWorktree(id), {
    base,
    copy: approvedSettings(run).copy,
  })
  const branch = run.branch ?? (run.revision && run.earlier?.branch) ?? null
  await repository.connectRemotes(jobWorktree(id), branch)
  return workingFolder(path, run.project)
}

/** Only a command that exited by itself has said how it went. One that was ended may have taken effect. */
function outcomeOf({ outcome, exit }: CheckResult): Results['act']['outcome'] {
  if (outcome === 'passed') return 'succeeded'
  return typeof exit === 'number' ? 'failed' : 'unknown'
}
