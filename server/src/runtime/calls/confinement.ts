import { readFileSync } from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import type { Config } from '../../config/config.ts'
import type { Confinement } from '../../domain/confinement.ts'
import type { Variables } from '../../domain/environment.ts'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import { listProjects } from '../../store/projects.ts'
import { filesIn } from '../../system/paths.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { cachesOf, cacheVariables } from '../../workspace/caches.ts'
import type { Core } from '../context.ts'
import type { SandboxWait } from '../limits/sandbox-wait.ts'
import { projectOf, repositoryOf } from '../projects/folders.ts'
import { versionsAt } from '../projects/versions.ts'

const Keys = z.object({ dbUrl: z.string() })

/** What a run's checks and its agents' shells are started with. `confinement` is null where there is no sandbox. */
export interface Scope {
  env: Variables
  confinement: Confinement | null
}

/** For the checkout at `root`. The versions that `commit` pins go on PATH. */
export type ScopeOf = (run: Run, checkout: { root: string; commit: string | null }) => Promise<Scope>

export function commandScopes(core: Core, workspace: Workspace, sandbox: SandboxWait): ScopeOf {
  return async (run, { root, commit }) => {
    const [versions, confinement] = await Promise.all([
      versionsAt(core.config, repositoryOf(workspace, run), commit),
      sandbox.isAvailable() ? confinementOf(core, run) : null,
    ])
    confinement?.readable.push(...versions.readable)
    const caches = cacheVariables(cachesOf(root))
    return { env: { ...caches, ...versions.env, ECHELON_CHECKOUT: projectOf(run).path }, confinement }
  }
}

async function confinementOf({ config, database, host }: Core, run: Run): Promise<Confinement | null> {
  const { project } = run
  if (!project) return null
  const { read, hosts, ports } = approvedSettings(run)
  const { root, caches, mirrors } = config.home
  return {
    writable: [],
    hidden: [
      root,
      config.dotenv.file,
      ...(config.dotenv.ignored ? [config.dotenv.ignored.file] : []),
      ...linkedAsHidden(root),
      ...(config.sealed?.hidden ?? []),
    ],
    readable: [path.join(mirrors, `${project.id}.git`, 'objects')],
    approved: read,
    // One that has moved to another host has left its checkout here.
    checkouts: (await listProjects(database)).flatMap((each) =>
      [each, each.home].flatMap((site) => (site?.host === host.name ? [site.path] : [])),
    ),
    proxyKey: path.join(caches, 'proxy.pem'),
    hosts,
    ports,
    closed: ownAddresses(config),
    ...(config.sealed && { offline: true }),
  }
}

/** Without their passwords, since they are written to the spool. */
function ownAddresses({ port, hosted, home }: Config): string[] {
  const supabase = hosted
    ? [hosted.url, hosted.dbUrl]
    : [Keys.parse(JSON.parse(readFileSync(home.keys, 'utf8'))).dbUrl]
  return [`http://127.0.0.1:${port}`, ...supabase].map((address) => {
    const { protocol, host } = new URL(address)
    return `${protocol}//${host.toLowerCase()}`
  })
}

/** The sandbox follows each link in the home's `hidden` folder, and hides what it leads to. */
function linkedAsHidden(root: string): string[] {
  return filesIn(path.join(root, 'hidden'))
}
