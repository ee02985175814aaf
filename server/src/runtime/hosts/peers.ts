// What a host does, after each heartbeat, because there are others.
import { isDeepStrictEqual } from 'node:util'
import type { ProjectRow } from '../../domain/company/rows.ts'
import { messageOf } from '../../domain/problem.ts'
import type { Runners } from '../../runner/contract.ts'
import { spentElsewhere } from '../../store/calls.ts'
import { tellChairman } from '../../store/company.ts'
import { listHosts, liveRunsOn, markOfflineRuns } from '../../store/hosts.ts'
import { withdrawStaleShares } from '../../store/permissions.ts'
import {
  isProjectInUse,
  lockProject,
  moveProject,
  projectsAwayFrom,
  sharedTips,
} from '../../store/projects.ts'
import { loadRun } from '../../store/run-states.ts'
import { coalesce, type Coalesced, warning } from '../../system/coalesce.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import { dayMeter, othersMeter, startOfToday } from '../limits/meters.ts'
import { commitsOf, share } from '../projects/share.ts'
import { receive, takeOver, type TakeoverParts } from './takeover.ts'

/** Takeovers and pushes wait on git, so the day's spending and the runs' states have a round of their own. */
export function openPeers(parts: TakeoverParts): Pick<Coalesced, 'request' | 'close'> {
  const { core, runners, workspace } = parts
  const { database, host, log } = core
  const warn = warning(log, 'A round among the hosts failed')
  let pushed = new Set<string>()
  let stuck = new Map<string, number>()
  let wasAlone = false
  const figures = coalesce(async () => {
    await countOthers(core, runners)
    await markOfflineRuns(database)
  }, warn)
  const moves = coalesce(async () => {
    const hosts = await listHosts(database)
    for (const dead of hosts.filter((other) => other.silent_seconds > other.lease_seconds))
      await takeOver(parts, dead, hosts)
    stuck = await bringAllHome(core, workspace, stuck)
    pushed = await pushMissing(core, workspace, pushed)
  }, warn)
  const cards = coalesce(() => database.transaction(withdrawStaleShares), warn)
  return {
    request() {
      if (host.hasPeers || !wasAlone) cards.request()
      wasAlone = !host.hasPeers
      if (!host.hasPeers) return
      figures.request()
      moves.request()
    },
    async close() {
      await Promise.all([figures.close(), moves.close(), cards.close()])
    },
  }
}

/** Makes up for pushes that failed, or were not yet allowed or needed. Returns what is now known to be pushed. */
async function pushMissing(core: Core, workspace: Workspace, known: Set<string>): Promise<Set<string>> {
  const { database, host } = core
  const runs = []
  for (const id of await liveRunsOn(database, host.name)) runs.push((await loadRun(database, id)).context)
  const pushed = new Set<string>()
  for (const { id, tip, remote } of await sharedTips(database, host.name)) {
    const own = runs.filter(({ project }) => project?.id === id)
    for (const commit of new Set([tip, ...(await commitsOf(database, id, own))])) {
      const key = `${id} ${commit} ${remote}`
      if (!known.has(key) && !(await share(core, workspace, id, commit))) break
      pushed.add(key)
    }
  }
  return pushed
}

/** Adds what other hosts have spent today to the meter that this host's runners hold to the daily cap. */
async function countOthers({ config, database, host }: Core, runners: Runners): Promise<void> {
  if (config.dailyTokens === null) return
  const [day, others] = [dayMeter(), othersMeter()]
  const spent = await spentElsewhere(database, host.name, startOfToday())
  const news = spent - runners.readMeter(others)
  for (const meter of [day, others]) runners.addToMeter(meter, news)
}

/**
 * Brings back this host's projects. Takes and returns the time of each one's first failure.
 * The other host gets a lease to push before the chairman is told.
 */
async function bringAllHome(
  core: Core,
  workspace: Workspace,
  known: Map<string, number>,
): Promise<Map<string, number>> {
  const { config, database, host, redact } = core
  const stuck = new Map<string, number>()
  for (const project of await projectsAwayFrom(database, host.name)) {
    try {
      await bringHome(core, workspace, project)
    } catch (error) {
      const key = `${project.id} ${project.tip}`
      const since = known.get(key) ?? Date.now()
      stuck.set(key, since)
      if (Date.now() - since < config.host.leaseMs) continue
      const detail = redact(messageOf(error))
      await tellChairman(database, { cause: 'away', project: project.name, host: host.name, detail }, key)
    }
  }
  return stuck
}

async function bringHome(core: Core, workspace: Workspace, project: ProjectRow): Promise<void> {
  const { database, host } = core
  if (await isProjectInUse(database, project)) return
  const commits = await commitsOf(database, project.id, [])
  const site = await receive(core, workspace, project, [])
  await database.transaction(async (sql) => {
    const now = await lockProject(sql, project.id)
    if (now?.tip !== project.tip || (await isProjectInUse(sql, now))) return
    // Another change may have been delivered while the history was fetched.
    if (!isDeepStrictEqual(await commitsOf(sql, project.id, []), commits)) return
    await moveProject(sql, now, host.name, site)
    sql.afterCommit(() => core.signals.emit('change'))
  })
}
