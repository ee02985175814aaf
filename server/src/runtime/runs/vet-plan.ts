// What the chairman's card says of a plan, beyond the plan itself.
import type { Run } from '../../domain/runs/run.ts'
import { digestOf, hooksOf } from '../../guidance/hooks.ts'
import type { Results } from '../../pipeline/core/events.ts'
import { projectById } from '../../store/projects.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { findMissingTools } from '../../workspace/missing-tools.ts'
import type { Core } from '../context.ts'
import type { SandboxWait } from '../limits/sandbox-wait.ts'
import { projectOf, repositoryOf } from '../projects/folders.ts'
import { versionsAt } from '../projects/versions.ts'
import { cautionsFor } from './cautions.ts'

export async function vetPlan(
  { core, workspace, sandbox }: { core: Core; workspace: Workspace; sandbox: SandboxWait },
  run: Run,
  commands: string[],
): Promise<Results['vet_plan']> {
  const { config, database } = core
  const repository = repositoryOf(workspace, run)
  core.signals.emit('plan', run)
  const [project, versions, hooks] = await Promise.all([
    projectById(database, projectOf(run).id),
    versionsAt(config, repository, run.head),
    run.head === null ? [] : hooksOf(repository, run.head),
  ])
  return {
    missingTools: findMissingTools(commands, { ...config.env, ...versions.env }),
    standing: project?.standing_tokens
      ? { tokens: project.standing_tokens, checks: project.approved_checks }
      : null,
    noSandbox: await sandbox.whyNone(),
    cautions: await cautionsFor(config, repository, run, versions),
    hooks: digestOf(hooks),
  }
}
