// The throwaway checkout in which an evaluator tries a change, or a diagnoser reproduces a bug.
import { mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { CheckResult } from '../../domain/runs/check.ts'
import { screenshotPath } from '../../domain/runs/launch.ts'
import { approvedSettings } from '../../domain/runs/run.ts'
import { taskOfStep } from '../../pipeline/core/tasks.ts'
import { readScreenshots } from '../../store/screenshots.ts'
import type { Scope } from '../calls/confinement.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import type { SandboxWait } from '../limits/sandbox-wait.ts'
import { type Folder, jobWorktree, repositoryOf } from '../projects/folders.ts'
import type { CheckParts } from '../proofs/checks.ts'
import { shellSpec } from '../proofs/shell-spec.ts'

const NO_SERVICES = { hosts: [], ports: [] }

interface JudgeFolder extends Folder {
  scope: Scope
  failedSetup: CheckResult | undefined
}

/** Allowing commands with no sandbox covers approved work only. */
export async function mayRunCommands(sandbox: SandboxWait, { run }: RunAttempt): Promise<boolean> {
  return sandbox.isAvailable() || (run.approval !== null && (await sandbox.whyNone()) !== null)
}

export async function openJudgeFolder(
  parts: CheckParts,
  attempt: RunAttempt,
  commit: string,
): Promise<JudgeFolder> {
  const { core, workspace, supervisor, scopeOf } = parts
  const { run, id } = attempt
  const { setup, copy } = approvedSettings(run)
  const repository = repositoryOf(workspace, run)
  const root = repository.worktreePath(jobWorktree(id))
  const shown = taskOfStep(run, attempt.job.step)?.launch?.screenshots.map((shot) => shot.id) ?? []
  async function checkOut(): Promise<void> {
    await repository.openWorktree(jobWorktree(id), { base: commit, copy, throwaway: true })
    // Before any command has run there, so no link can lead the writes elsewhere.
    for (const { screen, jpeg } of shown.length > 0 ? await readScreenshots(core.database, shown) : []) {
      const file = path.join(root, screenshotPath(screen))
      await mkdir(path.dirname(file), { recursive: true })
      await writeFile(file, jpeg, 'base64')
    }
  }
  const scope = await scopeOf(run, { root, commit })
  // Before a plan is approved, nothing may outlive the call in a service.
  const confinement = scope.confinement && { ...scope.confinement, ...(!run.approval && NO_SERVICES) }

  let failedSetup: CheckResult | undefined
  if (setup && !run.missingTools.some(({ command }) => command === setup)) {
    // A server that restarts finds the command under way, and must not make its folder anew.
    const results = await supervisor.shell(attempt, async () => {
      await checkOut()
      return shellSpec(parts, run, [setup], { path: root, commit })
    })
    failedSetup = results.find(({ outcome }) => outcome === 'failed')
  } else await checkOut()
  return { path: root, tools: 'run', commit, scope: { ...scope, confinement }, failedSetup }
}
