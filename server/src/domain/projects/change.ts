// A change is one run's own diff. The stored changes and the user's branch are the truth, and every `echelon/` branch follows from them.
import { z } from 'zod'

export const MOST_CHANGES_A_REQUEST = 200

const Obstacle = z.object({
  /**
   * `conflict`: it no longer applies to the user's branch. `clash`: it does, but not with the pending changes before
   * it. `checks`: an accept found that these checks fail with it.
   */
  cause: z.enum(['conflict', 'clash', 'checks']),
  /** The files, or the checks. */
  names: z.array(z.string()),
})
export type Obstacle = z.infer<typeof Obstacle>

export const ChangeRow = z.object({
  run_id: z.number(),
  project_id: z.number(),
  updated_at: z.string(),
  title: z.string(),
  state: z.enum(['pending', 'accepted', 'discarded', 'undone']),
  revision: z.number(),
  /** The run that delivered this revision. */
  latest_run_id: z.number(),
  /** Its place in the order of the project's deliveries. */
  position: z.number().default(0),
  branch: z.string(),
  commit: z.string(),
  /** The pending changes that its branch holds too, oldest first. */
  needs: z.array(z.number()),
  /** Every path that merging its branch would alter. It stays as it was once the change is not pending. */
  files: z.array(z.string()),
  obstacle: Obstacle.nullable(),
  /** The notes in the repository tell of it. */
  noted: z.boolean(),
  /** The change itself is the commits after `base` up to `head`, as they were delivered. */
  base: z.string(),
  head: z.string(),
  /** The user's branch, as it was when this row was worked out. */
  tip: z.string(),
  /** Its branch is the user's commit `onto`, then what it needs up to `start`, then the change up to `commit`. */
  onto: z.string(),
  start: z.string(),
})
export type ChangeRow = z.infer<typeof ChangeRow>

/** What its diff shows: all that its branch holds, or if it is settled or that is nothing, the change as it was delivered. */
export function shownRange({ state, onto, commit, base, head }: ChangeRow): { base: string; head: string } {
  return state === 'pending' && onto !== commit ? { base: onto, head: commit } : { base, head }
}

export const isDropped = ({ state }: Pick<ChangeRow, 'state'>): boolean =>
  state === 'discarded' || state === 'undone'

export const ChangeAction = z.enum(['accept', 'discard', 'undo'])
export type ChangeAction = z.infer<typeof ChangeAction>

/** `revision` is the one that the chairman was shown. Without it, the latest is meant. */
const Named = z.object({ run_id: z.int(), revision: z.int().positive().nullish() })
export type Named = z.infer<typeof Named>

/** Of a `control` message. The changes in `with` go along with that of its `run_id`: all of them, or none. */
export const ChangePayload = Named.pick({ revision: true }).extend({
  with: z.array(Named).max(MOST_CHANGES_A_REQUEST).default([]),
})

/** A control that waits for its answer. Each of `changes` has the change's own `run_id`. */
export const ChangeRequest = z.object({ action: ChangeAction, changes: z.array(Named) })
export type ChangeRequest = z.infer<typeof ChangeRequest>

/** The payload of the one reply to such a message: an `agent_message` when it is done, and otherwise an `alert`. */
export const ChangeAnswer = z.object({
  action: ChangeAction,
  done: z.boolean(),
  changes: z.array(z.number()),
  /** An accept was refused because it would take these along. Name them in `with`. */
  needs: z.array(z.number()).default([]),
})
export type ChangeAnswer = z.infer<typeof ChangeAnswer>

export const changeBranch = (run: number): string => `echelon/run-${run}`

/** Where a change could stand: it is the commits after `start` up to `commit`, on those that it would need. */
export const Place = ChangeRow.pick({ needs: true, start: true, commit: true })
export type Place = z.infer<typeof Place>

/** These changes and all that they need, each after its needs and otherwise oldest first. */
export function withNeeds(wanted: ChangeRow[], pending: ChangeRow[]): ChangeRow[] {
  const byRun = new Map(pending.map((change) => [change.run_id, change]))
  const ordered: ChangeRow[] = []
  const seen = new Set<number>()
  const add = (change: ChangeRow | undefined): void => {
    if (!change || seen.has(change.run_id)) return
    seen.add(change.run_id)
    for (const run of change.needs) add(byRun.get(run))
    ordered.push(change)
  }
  wanted.toSorted((a, b) => a.position - b.position || a.latest_run_id - b.latest_run_id).forEach(add)
  return ordered
}

export function neededBy(change: ChangeRow, pending: ChangeRow[]): ChangeRow[] {
  return withNeeds([change], pending).slice(0, -1)
}
