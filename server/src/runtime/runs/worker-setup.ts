import type { CheckResult } from '../../domain/runs/check.ts'
import { hangsAnyway } from '../../pipeline/tasks/checks.ts'
import type { Runners } from '../../runner/contract.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import { shellIdOf } from '../jobs/supervise.ts'
import { type Folder, repositoryOf } from '../projects/folders.ts'
import type { CheckParts } from '../proofs/checks.ts'
import { shellSpec } from '../proofs/shell-spec.ts'

/** Prepares a worker's worktree, once. Gives the result only if it failed. */
export async function runSetup(
  parts: CheckParts & { runners: Runners },
  attempt: RunAttempt,
  folder: Folder,
  worktree: string,
): Promise<CheckResult | undefined> {
  const { run } = attempt
  const setup = run.approval?.settings.setup
  const isEmpty = run.project?.empty === true && folder.commit === run.base
  if (!setup || isEmpty || hangsAnyway(run, setup)) return undefined
  if (run.missingTools.some(({ command }) => command === setup)) return undefined
  const repository = repositoryOf(parts.workspace, run)
  if (await repository.isPrepared(worktree)) return undefined
  // The backup may hold the result of a setup, but not what it installed.
  if (await repository.isRestored(worktree)) await parts.runners.remove(shellIdOf(attempt.id))
  const isUntouched = await repository.markPreparing(worktree)
  const checkout = isUntouched ? (folder.isNew ? 'new' : 'reopened') : null
  const results = await parts.supervisor
    .shell(attempt, () => shellSpec(parts, run, [setup], { ...folder, checkout }))
    .catch(async (error: unknown) => {
      // A rescue may come next.
      await repository.markPrepared(worktree, { finished: false })
      throw error
    })
  await repository.markPrepared(worktree)
  return results.find(({ outcome }) => outcome === 'failed')
}
