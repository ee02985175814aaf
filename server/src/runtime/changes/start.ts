// What a run starts from: the user's branch, with the pending changes on top.
import { type ChangeRow, neededBy, withNeeds } from '../../domain/projects/change.ts'
import type { Revision } from '../../domain/runs/revision.ts'
import type { Stack } from '../../workspace/changes/contract.ts'
import { type ChangeParts, type Current, readChanges } from './current.ts'

export interface Start {
  base: string
  empty: boolean
  startedWith: number[]
  revision: Revision | null
}

/** The change that a run `revises` goes on last, or is left for its worker to carry over when it does not apply. */
export async function findStart(parts: ChangeParts, project: number, revises: number | null): Promise<Start> {
  const now = await readChanges(parts, project)
  const { branches } = now.repository
  const change = now.pending.find(({ run_id }) => run_id === revises)
  const stack = await stackBelow(now, change)
  let [base, revision]: [string, Revision | null] = [stack.commit, null]
  if (change) {
    const { commit, leftOut } = await branches.stack(stack.commit, [change])
    const [stuck] = leftOut
    const carry = stuck ? { base: change.base, head: change.head, conflicts: stuck.conflicts } : null
    const unrevised = stuck ? null : commit
    revision = { change: change.run_id, number: change.revision, from: stack.commit, unrevised, carry }
    base = commit
  }
  const { empty } = await now.repository.startRun({ tip: stack.tip, base })
  return { base, empty, startedWith: stack.steps.map(({ run }) => run), revision }
}

/** The user's branch alone, for an outward action that must carry no pending work. */
export async function findBranchStart(parts: ChangeParts, project: number): Promise<Start> {
  const { repository, stack } = await readChanges(parts, project)
  const { empty } = await repository.startRun({ tip: stack.tip, base: stack.tip })
  return { base: stack.tip, empty, startedWith: [], revision: null }
}

/** All that is pending, but for a change that is being revised and those that need it. */
export async function stackBelow(now: Current, revised: ChangeRow | undefined): Promise<Stack> {
  const { repository, pending, stack } = now
  if (!revised) return stack
  const others = pending.filter(
    (change) =>
      change !== revised &&
      change.obstacle?.cause !== 'conflict' &&
      !neededBy(change, pending).includes(revised),
  )
  return repository.branches.stack(stack.tip, withNeeds(others, others))
}
