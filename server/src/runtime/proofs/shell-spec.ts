// What a runner needs to run a project's commands in one of its checkouts.
import path from 'node:path'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import type { EnvironmentSpec } from '../../environments/contract.ts'
import type { ShellSpec } from '../../runner/contract.ts'
import { workingFolder } from '../../workspace/worktree/working-folder.ts'
import { cachesOf, type Scope, type ScopeOf } from '../calls/confinement.ts'
import type { Core } from '../context.ts'
import { type Folder, projectOf } from '../projects/folders.ts'

interface Checkout extends Pick<Folder, 'path' | 'commit'> {
  /** Null where something has run or been written already, so that no prepared environment applies. */
  use?: EnvironmentSpec['use'] | null
  /** For an agent's checkout, the agent's. */
  scope?: Scope
}

export async function shellSpec(
  { core: { config }, scopeOf }: { core: Core; scopeOf: ScopeOf },
  run: Run,
  commands: string[],
  { path: root, commit, use = 'keep', scope }: Checkout,
): Promise<ShellSpec> {
  const { env, confinement } = scope ?? (await scopeOf(run, { commit, forChecks: true }))
  const { setup } = approvedSettings(run)
  const store = {
    folder: path.join(config.home.environments, String(projectOf(run).id)),
    caches: cachesOf(config, run),
    limitBytes: config.environmentBytes,
  }
  return {
    type: 'shell',
    commands,
    cwd: workingFolder(root, run.project),
    root,
    env: { ...config.env, ...env },
    confinement,
    timeoutMs: config.timeouts.checkMs,
    environment: setup && use && store.limitBytes > 0 ? { ...store, setup, use } : undefined,
  }
}
