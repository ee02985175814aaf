// A project's changes as they stand, once what the user has done in git is taken in. All that reads or alters them goes through here.
import { isDeepStrictEqual } from 'node:util'
import type { ProjectRow } from '../../domain/company/rows.ts'
import { Problem } from '../../domain/problem.ts'
import { type ChangeRow, isDropped, shownRange } from '../../domain/projects/change.ts'
import { integrationBranchOf } from '../../domain/projects/project.ts'
import { type Answer, answerInBoth } from '../../domain/text/change-answers.ts'
import {
  acceptedChanges,
  changesById,
  markConverted,
  pendingChanges,
  saveChanges,
  unconvertedRuns,
} from '../../store/changes.ts'
import { updatePhase } from '../../store/costs.ts'
import type { Sql } from '../../store/database.ts'
import { saveComparisons, saveDiffs } from '../../store/diffs.ts'
import { lockProject, projectById, saveTip } from '../../store/projects.ts'
import { loadRun } from '../../store/run-states.ts'
import { inOrder } from '../../system/in-order.ts'
import type { News, SharedDelivery, Stack } from '../../workspace/changes/contract.ts'
import type { Repository, Workspace } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import { Cutoff } from '../jobs/supervise.ts'
import { publishNotes } from '../projects/memory.ts'
import { tell } from '../tell.ts'
import { diffRows } from './diffs.ts'
import { compareRevisions } from './since.ts'

/** How many of the latest accepted changes keep their branch, and with it their report's merge command. */
const BRANCHES_KEPT = 10

export interface ChangeParts {
  core: Core
  workspace: Workspace
}

interface Opened {
  project: ProjectRow
  repository: Repository
}

export interface Current extends Opened {
  pending: ChangeRow[]
  /** All that is pending and applies, on the user's branch. */
  stack: Stack
  /** A branch could not be moved, because the user is on it. */
  isBehind: boolean
}

export function readChanges(parts: ChangeParts, project: number): Promise<Current> {
  return oneAtATime(parts, project, () => sync(parts, project))
}

/** Stores the rows that `alter` gives, and says whether it gave any. Their branches follow at the next read. */
export function alterChanges(
  parts: ChangeParts,
  project: number,
  alter: (now: Current) => Promise<ChangeRow[] | null>,
): Promise<boolean> {
  return oneAtATime(parts, project, async () => {
    const now = await sync(parts, project)
    const changes = await alter(now)
    if (changes) await store(parts.core, now, changes)
    return changes !== null
  })
}

function oneAtATime<Result>(
  { core }: ChangeParts,
  project: number,
  work: () => Promise<Result>,
): Promise<Result> {
  return inOrder(`changes ${project} ${core.config.home.root}`, work)
}

async function sync({ core, workspace }: ChangeParts, id: number): Promise<Current> {
  const { config, database } = core
  const project = checkHost(core, await projectById(database, id))
  const opened = { project, repository: workspace.open(project) }
  if (!project.home) await convert(core, opened)
  const stored = await Promise.all([
    pendingChanges(database, id),
    acceptedChanges(database, id, BRANCHES_KEPT),
  ])
  const { changes, stack, isBehind } = await opened.repository.branches.sync(stored.flat(), (news) =>
    store(core, opened, news.changes, noticesOf(core, project, news)),
  )
  if (config.hosted && !project.home && project.tip !== stack.tip) {
    await database.transaction(async (sql) => {
      checkHost(core, await lockProject(sql, id))
      await saveTip(sql, id, stack.tip)
    })
  }
  return { ...opened, pending: changes.filter(({ state }) => state === 'pending'), stack, isBehind }
}

/** A host that has lost the project is refused. */
function checkHost({ config, host }: Core, project: ProjectRow | undefined): ProjectRow {
  if (!project)
    throw new Problem('The project has been removed. Add it again with "echelon project add PATH".')
  if (!config.hosted || project.host === host.name) return project
  throw new Cutoff('Its project is on another host.', { cause: 'stopped' })
}

type Also = (sql: Sql) => Promise<void>

/** Only rows that differ are written, since each costs a Realtime message. */
async function store(
  core: Core,
  { project, repository }: Opened,
  changes: ChangeRow[],
  also?: Also,
): Promise<void> {
  const { database, signals } = core
  const ids = changes.map(({ run_id }) => run_id)
  const before = new Map(
    (ids.length > 0 ? await changesById(database, ids) : []).map((row) => [row.run_id, row]),
  )
  const altered = changes.filter((change) => {
    const was = before.get(change.run_id)
    return !isDeepStrictEqual({ ...change, updated_at: was?.updated_at }, was)
  })
  if (altered.length === 0 && !also) return
  const diffs = new Map<ChangeRow, Awaited<ReturnType<typeof diffRows>>>()
  const since = new Map<number, Awaited<ReturnType<typeof compareRevisions>>>()
  for (const change of altered.filter(({ state }) => state === 'pending')) {
    const was = before.get(change.run_id)
    if (was && was.revision < change.revision)
      since.set(change.run_id, await compareRevisions(core, repository, was, change))
    if (
      was?.latest_run_id !== change.latest_run_id ||
      !isDeepStrictEqual(shownRange(was), shownRange(change))
    )
      diffs.set(change, await diffRows(core, repository, shownRange(change)))
  }
  await database.transaction(async (sql) => {
    checkHost(core, await lockProject(sql, project.id))
    const updated_at = new Date().toISOString()
    await saveChanges(
      sql,
      altered.map((change) => ({ ...change, updated_at })),
    )
    for (const [{ run_id, latest_run_id }, rows] of diffs)
      for (const run of new Set([run_id, latest_run_id])) await saveDiffs(sql, run, rows)
    for (const [run_id, rows] of since) await saveComparisons(sql, { run_id, kind: 'since' }, rows)
    await also?.(sql)
    if (altered.some(isDropped)) {
      await updatePhase(sql, project.id)
      await publishNotes(core, sql, project.id)
    }
    if (altered.some(({ run_id }) => !before.has(run_id))) sql.afterCommit(() => signals.emit('change'))
  })
}

function noticesOf(core: Core, project: ProjectRow, { changes, noticed }: News): Also | undefined {
  const { discarded = [], revised = [], setAside } = noticed
  const notices: [run: number | null, Answer][] = []
  for (const change of changes) {
    if (discarded.includes(change.run_id)) notices.push([change.run_id, (say) => say.branchDeleted(change)])
    if (revised.includes(change.run_id)) notices.push([change.run_id, (say) => say.branchEdited(change)])
  }
  if (setAside) notices.push([null, (say) => say.setAside(integrationBranchOf(project), setAside)])
  if (notices.length === 0) return undefined
  return async (sql) => {
    for (const [run, notice] of notices) await tell(core, sql, { texts: answerInBoth(notice), run })
  }
}

/** Makes changes of the runs that run format 1 delivered. */
async function convert(core: Core, opened: Opened): Promise<void> {
  const runs = await unconvertedRuns(core.database, opened.project.id)
  if (runs.length === 0) return
  const deliveries: SharedDelivery[] = []
  for (const { id, time } of runs) {
    const { title, base, head } = (await loadRun(core.database, id)).context
    if (base && head) deliveries.push({ run: id, title, time, base, head })
  }
  const changes = await opened.repository.branches.convert(deliveries, opened.project.tip)
  await store(core, opened, changes, (sql) =>
    markConverted(
      sql,
      runs.map(({ id }) => id),
    ),
  )
}
