// Which host does a run's jobs: any until it has a project, and from then on the project's.
import { rankHosts } from '../../domain/company/host.ts'
import type { Run } from '../../domain/runs/run.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import { type Sql, takeLock } from '../../store/database.ts'
import { hostOfRun, listHosts, putRunOn } from '../../store/hosts.ts'
import { lockProject } from '../../store/projects.ts'
import type { Core, Host } from '../context.ts'
import type { Provider } from '../limits/provider.ts'
import { findProject } from './project.ts'

/** `jobs` are about to be queued. */
export async function placeRun({ config, host }: Core, sql: Sql, run: Run, jobs: number[]): Promise<string> {
  if (!config.hosted) return host.name
  const hasProjectToOpen = run.jobs.some(({ id, step }) => jobs.includes(id) && step.kind === 'open_project')
  if (!hasProjectToOpen) return (await hostOfRun(sql, run.id)) ?? host.name

  const found = await findProject(sql, run)
  const home = found ? (await lockProject(sql, found.id))?.host : await bestHost(sql, run)
  await putRunOn(sql, run.id, home ?? host.name)
  return home ?? host.name
}

/** For a new run: here, unless only another host has a model. */
export async function firstHost(sql: Sql, host: Host, provider: Provider): Promise<string> {
  if (!host.hasPeers || provider.usual()) return host.name
  return rankHosts(await listHosts(sql), '')[0]?.name ?? host.name
}

async function bestHost(sql: Sql, run: Run): Promise<string | undefined> {
  // Orders that come together are placed one by one, so each sees the load of the last.
  await takeLock(sql, 'echelon placement')
  const here = await hostOfRun(sql, run.id)
  const hosts = (await listHosts(sql)).map((host) => ({
    ...host,
    runs: host.runs - Number(host.name === here),
  }))
  return rankHosts(hosts, wordsOf(run).join('\n'))[0]?.name
}
