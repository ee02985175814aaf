// Accepts, discards and undoes changes: all that are named, or none. Each is safe to repeat.
import { isDeepStrictEqual } from 'node:util'
import {
  type ChangeAction,
  type ChangeRow,
  type Named,
  neededBy,
  withNeeds,
} from '../../domain/projects/change.ts'
import type { CheckResult } from '../../domain/runs/check.ts'
import type { Answer } from '../../domain/text/change-answers.ts'
import { outputsText } from '../../pipeline/phrases/texts.ts'
import { changesById } from '../../store/changes.ts'
import { warning } from '../../system/coalesce.ts'
import type { Attempt } from '../jobs/owner.ts'
import { alterChanges, type Current, readChanges } from './current.ts'
import { type Noted, writeNotes } from './notes.ts'
import { findNamed, Refusal, runsOf, wrongState } from './refusal.ts'
import { openTrial, type TrialParts } from './trial.ts'

/** How often the user's branch may move while the checks run. */
const RACES_ALLOWED = 5

export interface Settled {
  answer: Answer
  /** The user's branch afterwards. */
  commit: string
}

interface Settling {
  parts: TrialParts
  attempt: Attempt
  now: Current
  changes: ChangeRow[]
}

/** Null when the project moved on meanwhile. */
const ACTIONS: Record<ChangeAction, (settling: Settling) => Promise<Settled | null>> = {
  accept,
  discard,
  undo,
}

export async function settle(
  parts: TrialParts,
  attempt: Attempt,
  project: number,
  { action, changes: named }: { action: ChangeAction; changes: Named[] },
): Promise<Settled> {
  for (let races = 0; ; races++) {
    const now = await readChanges(parts, project)
    const { name, home, branch } = now.project
    if (home) throw new Refusal((say) => say.away(name, parts.core.host.name))
    if (races > RACES_ALLOWED) throw new Refusal((say) => say.keepsMoving(branch))
    const changes = await findNamed(parts.core.database, named)
    const settled = await ACTIONS[action]({ parts, attempt, now, changes })
    if (!settled) continue
    await readChanges(parts, project).catch(warning(attempt.log, "Echelon's branches will follow later"))
    return settled
  }
}

async function accept(settling: Settling): Promise<Settled | null> {
  const { now, changes } = settling
  const { branches } = now.repository
  const [{ tip }, { branch }] = [now.stack, now.project]
  for (const change of changes.filter(({ state }) => state !== 'pending')) {
    if (await isBack(now, change)) continue
    if (change.state !== 'accepted') throw wrongState(change)
    if (!(await branches.holds(tip, change))) throw new Refusal((say) => say.wasRemoved(change, branch))
  }
  const named = runsOf(changes)
  const wanted = now.pending.filter(({ run_id }) => named.includes(run_id))
  if (wanted.length === 0) return { answer: (say) => say.acceptedAlready(named, branch), commit: tip }

  const taken = withNeeds(wanted, now.pending)
  const { commit, steps, leftOut } = await branches.stack(tip, taken)
  const [conflict] = leftOut
  if (conflict) throw new Refusal((say) => say.conflicts(conflict.run, conflict.conflicts))
  const needs = runsOf(taken).filter((run) => !named.includes(run))
  if (needs.length > 0) throw new Refusal((say) => say.needs(needs, runsOf(taken)), needs)

  const tried = await tryWithNotes({ ...settling, changes: taken }, 'accept', commit)
  if ('failed' in tried) {
    const obstacle = { cause: 'checks', names: tried.failed.map(({ command }) => command) } as const
    if (
      taken.length === 1 &&
      !(await alterIfUnmoved({ ...settling, changes: taken }, async (rows) =>
        rows.map((row) => ({ ...row, obstacle })),
      ))
    )
      return null
    throw new Refusal((say) => say.failsWith(runsOf(taken), branch, outputsText(tried.failed)))
  }
  const moved = await moveBranch({ ...settling, changes: taken }, tried, (change, ids) => {
    const { start = tip, commit: own = tip } = steps.find(({ run }) => run === change.run_id) ?? {}
    const landed = { start: ids.get(start) ?? start, commit: ids.get(own) ?? own }
    return { ...change, ...landed, state: 'accepted', obstacle: null, tip, onto: tip }
  })
  return moved ? { answer: (say) => say.accepted(runsOf(taken), branch, moved), commit: moved } : null
}

async function undo(settling: Settling): Promise<Settled | null> {
  const { now } = settling
  const [{ tip }, { branch }] = [now.stack, now.project]
  const other = settling.changes.find(({ state }) => state !== 'accepted' && state !== 'undone')
  if (other) throw wrongState(other)
  const named = runsOf(settling.changes)
  const changes: ChangeRow[] = []
  for (const change of settling.changes)
    if (change.state === 'accepted' || (await isBack(now, change))) changes.push(change)
  let commit = tip
  for (const change of changes.toSorted((a, b) => b.position - a.position)) {
    const reverted = await now.repository.branches.revert(change, commit, Math.floor(Date.now() / 1000))
    if (!reverted.ok) throw new Refusal((say) => say.cannotRevert(change.run_id, reverted.conflicts))
    commit = reverted.commit
  }
  const undone = (change: ChangeRow): ChangeRow => ({ ...change, state: 'undone', noted: false })
  if (commit === tip) {
    const isDone = await alterIfUnmoved({ ...settling, changes }, async (rows) => rows.map(undone))
    return isDone ? { answer: (say) => say.undoneAlready(named, branch), commit } : null
  }
  const tried = await tryWithNotes({ ...settling, changes }, 'undo', commit)
  if ('failed' in tried)
    throw new Refusal((say) => say.failsWithout(named, branch, outputsText(tried.failed)))
  const moved = await moveBranch({ ...settling, changes }, tried, undone)
  return moved ? { answer: (say) => say.undone(named, branch, moved), commit: moved } : null
}

/** It was undone, and the user's branch has all of it again, as after a revert of the undo. */
async function isBack({ repository, stack: { tip } }: Current, change: ChangeRow): Promise<boolean> {
  if (change.state !== 'undone') return false
  const { commit, leftOut } = await repository.branches.stack(tip, [change])
  return commit === tip && leftOut.length === 0
}

async function discard(settling: Settling): Promise<Settled | null> {
  const { now, changes } = settling
  const other = changes.find(({ state }) => state !== 'pending' && state !== 'discarded')
  if (other) throw wrongState(other)
  const named = runsOf(changes)
  const needing = runsOf(
    now.pending.filter((change) =>
      neededBy(change, now.pending).some(({ run_id }) => named.includes(run_id)),
    ),
  ).filter((run) => !named.includes(run))
  const isDone = await alterIfUnmoved(settling, async (rows) =>
    rows.map((row) => ({ ...row, state: 'discarded', obstacle: null })),
  )
  const answer: Answer = (say) =>
    [...changes.map(say.discarded), ...(needing.length > 0 ? [say.wasNeededBy(needing)] : [])].join('\n')
  return isDone ? { answer, commit: now.stack.tip } : null
}

/** A project's formatter or linter may object to the notes, which are then left out. */
async function tryWithNotes(
  { parts, attempt, now, changes }: Settling,
  action: 'accept' | 'undo',
  commit: string,
): Promise<Noted | { failed: CheckResult[] }> {
  await now.repository.branches.checkAdvance(now.stack.tip, commit)
  const failuresOn = await openTrial(parts, attempt, now, changes, action)
  const noted = await writeNotes(
    parts.core,
    now,
    commit,
    action === 'accept' ? { adding: changes } : { removing: changes },
  )
  if (noted) {
    const fits = await now.repository.branches.checkAdvance(now.stack.tip, noted.commit).then(
      () => true,
      () => false,
    )
    if (fits && (await failuresOn(noted.commit, commit)).length === 0) return noted
  }
  const failed = await failuresOn(commit)
  return failed.length > 0 ? { failed } : { commit, runs: [] }
}

/** Gives the commit that the user's branch is then at. `ids` has each new commit's id there. */
async function moveBranch(
  settling: Settling,
  target: Noted,
  settled: (change: ChangeRow, ids: Map<string, string>) => ChangeRow,
): Promise<string | null> {
  const { parts, now } = settling
  const { config, database } = parts.core
  let moved: string | null = null
  await alterIfUnmoved(settling, async (rows) => {
    const others = await changesById(
      database,
      target.runs.filter((run) => !runsOf(rows).includes(run)),
    )
    const ids = await now.repository.branches.advance(now.stack.tip, target.commit, config.actionEnv)
    if (!ids) return null
    moved = ids.get(target.commit) ?? target.commit
    return [...others, ...rows.map((row) => settled(row, ids))].map((row) =>
      target.runs.includes(row.run_id) ? { ...row, noted: true } : row,
    )
  })
  return moved
}

/** False when the user's branch or one of the changes is no longer as it was looked at. */
function alterIfUnmoved(
  { parts, now, changes }: Settling,
  alter: (rows: ChangeRow[]) => Promise<ChangeRow[] | null>,
): Promise<boolean> {
  const marks = (rows: ChangeRow[]): Set<string> =>
    new Set(rows.map(({ run_id, state, head }) => `${run_id} ${state} ${head}`))
  return alterChanges(parts, now.project.id, async ({ stack }) => {
    const rows = await changesById(parts.core.database, runsOf(changes))
    return stack.tip === now.stack.tip && isDeepStrictEqual(marks(rows), marks(changes)) ? alter(rows) : null
  })
}
