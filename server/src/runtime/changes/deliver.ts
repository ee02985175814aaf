// Turns a run's work into a change: first it catches up with the project, and once it has passed there it is stored.
import { changeBranch, type ChangeRow, isDropped, withNeeds } from '../../domain/projects/change.ts'
import { DeliveredChange, type Run } from '../../domain/runs/run.ts'
import type { Results } from '../../pipeline/core/events.ts'
import { changeOfRun, nextPosition } from '../../store/changes.ts'
import type { Sql } from '../../store/database.ts'
import { projectOf } from '../projects/folders.ts'
import { alterChanges, type ChangeParts, type Current, readChanges } from './current.ts'
import { commitsOf } from './message.ts'
import { cleanerFor } from './outward-text.ts'
import { Refusal } from './refusal.ts'
import { stackBelow } from './start.ts'

/** The change that the run revises. Undefined once that is settled, or revised by someone else. The run's work is then a change of its own. */
function revisedBy({ revision }: Run, { pending }: Current): ChangeRow | undefined {
  return pending.find((change) => change.run_id === revision?.change && change.revision === revision.number)
}

export async function catchUp(parts: ChangeParts, run: Run, head: string): Promise<Results['catch_up']> {
  const now = await readChanges(parts, projectOf(run).id)
  const { repository, pending } = now
  await repository.requireFolder(now.stack.tip)
  const revised = revisedBy(run, now)
  const revision = revised ? run.revision : null
  const found = { tip: now.stack.tip, pending: pending.map((change) => change.head) }
  const about = run.revision ? await changeOfRun(parts.core.database, run.revision.change) : undefined
  if (about && isDropped(about)) return { ok: false, dropped: about.run_id, base: found.tip, revision }
  if (run.tasks.length === 0) {
    // A plan of outward actions alone carries no pending work but the change that it is about.
    const commit = about?.state === 'pending' ? commitOnOffer(about) : found.tip
    return { ok: true, base: commit, commit, revision, files: [], delivery: { ...found, places: [] } }
  }

  const stack = await stackBelow(now, revised)
  const own = { base: revision?.from ?? run.revision?.unrevised ?? run.base ?? head, head }
  const work = {
    // One that began in run format 1 has entered its defect in ISSUES.md.
    ...(run.bugfix ? await repository.branches.stripNotes(own, stack.commit) : own),
    earlier: revised ? { base: revised.base, head: revised.head } : null,
    ...(await commitsOf(repository, run, {
      tip: found.tip,
      isRevision: !!revised,
      redact: cleanerFor(parts.core, now.project),
    })),
    time: Math.floor(run.now / 1000),
  }
  const shaped = await repository.branches.shape(work, stack.commit)
  if (!shaped.ok) return { ...shaped, base: stack.commit, revision, carryFrom: own.base }
  const [files, places] = await Promise.all([
    repository.changes(stack.commit, shaped.commit),
    repository.branches.places(stack, shaped.commit, { pending, startedWith: run.startedWith }),
  ])
  return { ...shaped, base: stack.commit, revision, files, delivery: { ...found, places } }
}

/** The branch of a change that no longer applies may hold nothing of it. */
function commitOnOffer({ run_id, commit, onto, obstacle }: ChangeRow): string {
  if (commit === onto) throw new Refusal((say) => say.conflicts(run_id, obstacle?.names ?? []))
  return commit
}

export async function deliver(parts: ChangeParts, run: Run): Promise<Results['deliver']> {
  const { database } = parts.core
  const { id } = projectOf(run)
  const stored = (): Promise<ChangeRow | undefined> => changeOfRun(database, run.id)
  if (!(await stored()) && !(await alterChanges(parts, id, (now) => newChange(database, run, now))))
    return { delivered: false }

  const now = await readChanges(parts, id)
  const change = await stored()
  if (!change) throw new Error(`Run ${run.id} has lost its change`)
  const altered = await now.repository.changes(change.onto, change.commit)
  return {
    delivered: true,
    change: DeliveredChange.parse(change),
    branch: change.branch,
    commit: change.commit,
    files: altered.filter(({ path }) => change.files.includes(path)),
    acceptsAtOnce: acceptsAtOnce(now),
  }
}

/** A stand-in for a project that is away is Echelon's own too, but its branch is not the user's. */
const acceptsAtOnce = ({ project }: Current): boolean => project.managed && !project.home

/** Null when the project has moved on in a way that the run must catch up with. */
async function newChange(database: Sql, run: Run, now: Current): Promise<ChangeRow[] | null> {
  const { project, repository, pending, stack } = now
  const [place] = run.delivery?.places ?? []
  if (!run.delivery || !place) return null
  const { tip, pending: seen } = run.delivery
  const revised = revisedBy(run, now)
  const needed = pending.filter(({ run_id }) => place.needs.includes(run_id))
  const hasMovedOn =
    pending.some(({ head }) => !seen.includes(head)) ||
    needed.length < place.needs.length ||
    (run.revision !== null && !revised) ||
    (stack.tip !== tip && acceptsAtOnce(now))
  if (hasMovedOn) return null

  const { needs, start, commit } = place
  const change: ChangeRow = {
    run_id: revised?.run_id ?? run.id,
    project_id: project.id,
    updated_at: new Date().toISOString(),
    title: revised?.title ?? run.title,
    state: 'pending',
    revision: (revised?.revision ?? 0) + 1,
    latest_run_id: run.id,
    position: await nextPosition(database, project.id),
    branch: revised?.branch ?? changeBranch(run.id),
    needs,
    files: (await repository.changes(tip, commit)).map(({ path }) => path),
    obstacle: null,
    noted: false,
    base: start,
    head: commit,
    tip,
    onto: tip,
    start,
    commit,
  }
  if (stack.tip === tip) return [change]
  const { leftOut } = await repository.branches.stack(stack.tip, withNeeds([change], [...needed, change]))
  return leftOut.length === 0 ? [change] : null
}
