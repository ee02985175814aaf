// The BuildValidator: approved commands, on a fresh checkout of the exact commit.
import type { CheckResult } from '../../domain/runs/check.ts'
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
  judgesWork: boolean,
): Promise<CheckResult[]> {
  const { run, id } = attempt
  const { home, env } = parts.core.config
  return parts.supervisor
    .shell(attempt, async () => {
      const repository = repositoryOf(parts.workspace, run)
      const source = { base: commit, copy: run.approval?.settings.copy ?? [], throwaway: true }
      const [{ path }, changes] = await Promise.all([
        repository.openWorktree(jobWorktree(id), source),
        judgesWork ? repository.changes(base ?? run.base ?? commit, commit) : [],
      ])
      const checking: Checking = {
        folder: { home, env, project: projectOf(run), name: jobWorktree(id), source },
        setup: run.approval?.settings.setup ?? null,
        changed: changes.map((change) => change.path),
        rewrittenBefore: judgesWork ? run.baseline.flatMap(({ rewrote = [] }) => rewrote) : null,
        secondTry: judgesWork,
        timeoutsAllowed: judgesWork ? 1 : 2,
      }
      const spec = await shellSpec(parts, run, commands, { path, commit })
      return { ...spec, timeoutMs: Math.min(spec.timeoutMs, limitMs), checking }
    })
    .finally(() => removeJobFolder(home, parts.workspace, attempt))
}
