// Looks at a pull request: whether it has ended or is open again, and whether there is new feedback on it.
import type { Permission } from '../domain/company/permission.ts'
import { changeBranch, type ChangeRow } from '../domain/projects/change.ts'
import type { PullRequestRow } from '../domain/projects/pull-request.ts'
import { prInBoth } from '../domain/text/pull-request.ts'
import { alterChanges, readChanges } from '../runtime/changes/current.ts'
import { tell } from '../runtime/tell.ts'
import { changesById, liveRunsAbout } from '../store/changes.ts'
import { projectById } from '../store/projects.ts'
import { savePullRequest } from '../store/pull-requests.ts'
import { askAbout, closeCard } from './cards.ts'
import type { PullRequest } from './contract.ts'
import { lastArrived } from './leaving.ts'
import { proposeRevision } from './revisions.ts'
import { type ForgeParts, type Target, targetOf } from './target.ts'

export async function lookAt(parts: ForgeParts, row: PullRequestRow): Promise<void> {
  const { database } = parts.core
  const project = await projectById(database, row.project_id)
  if (!project || project.home || row.number === null) return
  const target = await targetOf(parts, project, row.into_remote)
  const { onForge } = target
  if (!onForge) throw new Error(`${target.shown} does not answer as a forge.`)
  const found = await onForge.forge.read(onForge.repository, row.number)
  // The same number in another repository is someone else's pull request.
  if (found.branch !== changeBranch(row.run_id) && found.url !== row.url)
    throw new Error(`The project's remotes now lead to ${found.url}.`)

  if (found.state === 'merged') return takeMerge(parts, row, target, found)
  if (found.state === 'closed') {
    if (row.state === 'closed') return
    const closed: Permission = { topic: 'pr_closed', run: row.run_id, url: found.url }
    return database.transaction((sql) => askAbout(sql, { ...row, state: 'closed', revising: null }, closed))
  }
  if (row.state === 'closed') {
    return database.transaction(async (sql) => {
      await closeCard(sql, row)
      await savePullRequest(sql, { ...row, state: 'open', request: null })
    })
  }
  const isBusy =
    row.request !== null || row.revising !== null || (await liveRunsAbout(database, row.run_id)).length > 0
  if (!isBusy) await proposeRevision(parts, row, onForge, found)
}

/** Only what was in the pull request is accepted: not a revision that stayed on this machine. */
async function takeMerge(
  parts: ForgeParts,
  row: PullRequestRow,
  target: Target,
  found: PullRequest,
): Promise<void> {
  const { core } = parts
  const sent =
    row.sent.find(({ commit }) => commit === found.head) ?? (await sentBelow(row, target, found.head))
  const merged = [{ run_id: row.run_id, revision: sent?.revision }, ...(sent?.needs ?? [])]
  const isMerged = (change: ChangeRow): boolean =>
    merged.some(({ run_id, revision }) => run_id === change.run_id && revision === change.revision)
  let isNeeded = false
  await alterChanges(parts, row.project_id, async ({ pending }) => {
    isNeeded = pending.some(({ needs }) => needs.includes(row.run_id))
    return pending.filter(isMerged).map((change) => ({ ...change, state: 'accepted', obstacle: null }))
  })
  const { project } = await readChanges(parts, row.project_id)
  const [change] = await changesById(core.database, [row.run_id])
  const texts = prInBoth((say) =>
    change?.state === 'pending'
      ? say.mergedEarlier(row.run_id, found.url)
      : say.merged(row.run_id, found.url, project.branch) + (isNeeded ? ` ${say.pullFirst}` : ''),
  )
  await core.database.transaction(async (sql) => {
    await closeCard(sql, row)
    await savePullRequest(sql, { ...row, state: 'merged', request: null, revising: null })
    await tell(core, sql, { run: row.run_id, texts })
  })
}

/** Others added to the branch. A forge keeps a pull request's commits after its branch is deleted. */
async function sentBelow(row: PullRequestRow, target: Target, head: string): ReturnType<typeof lastArrived> {
  await target.repository.remote.fetch(target.base, head)
  return lastArrived({ row, target }, head)
}
