// The BuildValidator: approved commands, on a fresh checkout of the exact commit.
import type { CheckResult } from '../../domain/runs/check.ts'
import type { Run } from '../../domain/runs/run.ts'
import { hangsAnyway } from '../../pipeline/tasks/checks.ts'
import type { Checking } from '../../runner/contract.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { ScopeOf } from '../calls/confinement.ts'
import type { Core } from '../context.ts'
import type { CheckAttempt } from '../jobs/owner.ts'
import type { Supervisor } from '../jobs/supervise.ts'
import { jobWorktree, projectOf, removeJobFolder, repositoryOf } from '../projects/folders.ts'
import { shellSpec } from './shell-spec.ts'

export interface CheckParts {
  core: Core
  workspace: Workspace
  supervisor: Supervisor
  scopeOf: ScopeOf
}

export interface Batch {
  commit: string
  commands: string[]
  /** What the work in `commit` stands on, where that is not the run's base. */
  base?: string | undefined
  /** A shorter limit than the usual one for each command. */
  limitMs?: number
}

export async function runChecks(
  parts: CheckParts,
  attempt: CheckAttempt,
  { commit, commands, base, limitMs = Infinity }: Batch,
  // False at the baseline and on a proof's trees, where failures are expected and there is no work to rewrite.
  holdsWork = true,
): Promise<CheckResult[]> {
  const { run, id } = attempt
  const { home, env } = parts.core.config
  const skipped = commands.flatMap((command) => withoutRunning(run, command) ?? [])
  const runnable = commands.filter((command) => !skipped.some((result) => result.command === command))
  let results: CheckResult[] = []
  if (runnable.length > 0) {
    results = await parts.supervisor
      .shell(attempt, async () => {
        const repository = repositoryOf(parts.workspace, run)
        const source = { base: commit, copy: run.approval?.settings.copy ?? [], throwaway: true }
        const [{ path }, changes] = await Promise.all([
          repository.openWorktree(jobWorktree(id), source),
          holdsWork ? repository.changes(base ?? run.base ?? commit, commit) : [],
        ])
        const checking: Checking = {
          folder: { home, env, project: projectOf(run), name: jobWorktree(id), source },
          setup: run.approval?.settings.setup ?? null,
          changed: changes.map((change) => change.path),
          rewrittenBefore: holdsWork ? run.baseline.flatMap(({ rewrote = [] }) => rewrote) : null,
          secondTry: holdsWork,
          timeoutsAllowed: holdsWork ? 1 : 2,
        }
        const spec = await shellSpec(parts, run, runnable, { path, commit })
        return { ...spec, timeoutMs: Math.min(spec.timeoutMs, limitMs), checking }
      })
      .finally(() => removeJobFolder(home, parts.workspace, attempt))
  }
  return commands.flatMap(
    (command) => [...skipped, ...results].find((result) => result.command === command) ?? [],
  )
}

export function withoutRunning(run: Run, command: string): CheckResult | null {
  const tool = run.missingTools.find((missing) => missing.command === command)?.tool
  if (tool) return { command, outcome: 'unverified', output: `Not run: this host has no ${tool}.`, ms: 0 }
  if (!hangsAnyway(run, command)) return null
  const output = 'Not run again: before any work, it did not end within ECHELON_CHECK_SECONDS.'
  return { command, outcome: 'failed', output, ms: 0 }
}
