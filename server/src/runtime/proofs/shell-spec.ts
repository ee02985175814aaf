// What a runner needs to run a project's commands in one of its checkouts.
import path from 'node:path'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import type { EnvironmentSpec } from '../../environments/contract.ts'
import { dependenciesOf } from '../../proof/depends.ts'
import type { ShellSpec } from '../../runner/contract.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { workingFolder } from '../../workspace/worktree/working-folder.ts'
import type { ScopeOf } from '../calls/confinement.ts'
import type { Core } from '../context.ts'
import { type Folder, projectOf, repositoryOf } from '../projects/folders.ts'
import { scriptsAt } from './scripts.ts'

/** A package manager runs these of a project's scripts when it installs. */
const INSTALL_SCRIPTS = 'npm run preinstall; npm run postinstall; npm run prepare'

interface SpecParts {
  core: Core
  workspace: Workspace
  scopeOf: ScopeOf
}

interface Checkout extends Pick<Folder, 'path' | 'commit'> {
  /** Null where something has run or been written already, so that no prepared environment applies. */
  checkout?: EnvironmentSpec['checkout'] | null
}

export async function shellSpec(
  parts: SpecParts,
  run: Run,
  commands: string[],
  { path: root, commit, checkout = 'new' }: Checkout,
): Promise<ShellSpec> {
  const { config } = parts.core
  const { env, confinement } = await parts.scopeOf(run, { root, commit })
  return {
    type: 'shell',
    commands,
    cwd: workingFolder(root, run.project),
    root,
    env: { ...config.env, ...env },
    confinement,
    timeoutMs: config.timeouts.checkMs,
    environment: checkout && commit ? await environmentOf(parts, run, commit, checkout) : undefined,
  }
}

async function environmentOf(
  { core: { config }, workspace }: SpecParts,
  run: Run,
  commit: string,
  checkout: EnvironmentSpec['checkout'],
): Promise<EnvironmentSpec | undefined> {
  const { setup, ports } = approvedSettings(run)
  if (!setup || config.environmentBytes === 0) return undefined
  const whole = /\b(npm|pnpm|yarn|bun)\b/.test(setup) ? `${INSTALL_SCRIPTS}\n${setup}` : setup
  const { lines, programs } = dependenciesOf(
    whole,
    await scriptsAt(repositoryOf(workspace, run), commit, [whole]),
  )
  const folder = path.join(config.home.environments, String(projectOf(run).id))
  return {
    folder,
    limitBytes: config.environmentBytes,
    setup,
    lines,
    programs,
    hasPorts: ports.length > 0,
    checkout,
  }
}
