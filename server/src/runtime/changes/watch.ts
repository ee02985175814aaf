// Notices what the user does in plain git, without waiting for their next order.
import { messageOf } from '../../domain/problem.ts'
import { projectsWithChanges } from '../../store/changes.ts'
import { projectsOn } from '../../store/projects.ts'
import { type Coalesced, repeat, warning } from '../../system/coalesce.ts'
import type { Repository } from '../../workspace/contract.ts'
import { readChanges } from './current.ts'
import { type RemovalParts, tellRunsOfRemovals } from './removed-work.ts'

const LOOK_MS = 500
/** The projects are listed again after so many sweeps, and those that could not be brought up to date are retried. */
const SWEEPS_A_ROUND = 4

export function watchChanges(parts: RemovalParts): Coalesced {
  const { database, host, log, signals } = parts.core
  let repositories: Map<number, Repository> | null = null
  const seen = new Map<number, { fingerprint: string; fault: string | null }>()

  async function listRepositories(): Promise<Map<number, Repository>> {
    const ids = await projectsWithChanges(database, host.name)
    const projects = ids.length > 0 ? await projectsOn(database, host.name) : []
    for (const last of seen.values()) if (last.fault !== null) last.fingerprint = 'retry'
    return new Map(
      projects.filter(({ id }) => ids.includes(id)).map((row) => [row.id, parts.workspace.open(row)]),
    )
  }

  async function catchUp(id: number): Promise<string | null> {
    const { isBehind } = await readChanges(parts, id)
    await tellRunsOfRemovals(parts, id)
    return isBehind ? 'The integration branch is in use.' : null
  }

  async function look(id: number, repository: Repository): Promise<void> {
    const fingerprint = await repository.branches.fingerprint()
    const last = seen.get(id)
    if (fingerprint === last?.fingerprint) return
    const fault = await catchUp(id).catch(messageOf)
    if (fault && fault !== last?.fault)
      log.warn({ project: id, fault }, "A project's branches are not up to date")
    seen.set(id, { fingerprint, fault })
  }

  const watch = repeat(
    LOOK_MS,
    async (closing) => {
      if (!repositories) {
        // An outage is then met once a round, and not at each look.
        repositories = new Map()
        const listed = await listRepositories()
        repositories &&= listed
      }
      for (const [id, repository] of repositories ?? []) if (!closing.aborted) await look(id, repository)
    },
    warning(log, "The projects' branches could not be looked at"),
  )
  let sweeps = 0
  signals.on('change', () => (repositories = null))
  signals.on('sweep', () => {
    if (++sweeps % SWEEPS_A_ROUND === 0) repositories = null
  })
  return watch
}
