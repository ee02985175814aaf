// The merges that wait to be checked, each on top of the one before, and what is to be done about them next.
import { taskKeyOf } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Merge, Task } from '../../domain/runs/task.ts'
import { openSteps } from '../core/jobs.ts'

/** So many are checked together at most. */
const LONGEST = 10

export type QueuedMerge = Merge & { owner: Task }

export type MergeMove =
  | { type: 'merge' | 'wait'; task: Task }
  /** The last of `merges` is checked, and holds the others. */
  | { type: 'check'; merges: QueuedMerge[] }
  /** The checks have failed on it, and all before it have landed. */
  | { type: 'judge'; merge: QueuedMerge }

/** It ends before the first merge whose task has since been dropped, sent back or lost with its host. */
export function lineOf(run: Run): QueuedMerge[] {
  const line: QueuedMerge[] = []
  for (const merge of run.merges ?? []) {
    const owner = run.tasks.find(({ key }) => key === merge.task)
    if (owner?.stage !== 'merge' || owner.commit !== merge.work) break
    if (merge.onto !== (line.at(-1)?.commit ?? run.head)) break
    line.push({ ...merge, owner })
  }
  return line
}

export function nextMergeMove(run: Run): MergeMove | null {
  const steps = openSteps(run)
  if (steps.some(({ kind }) => kind === 'merge' || kind === 'check_merge')) return null
  const line = lineOf(run)
  const [first] = line
  if (first?.failedWith) return { type: 'judge', merge: first }
  const failedAt = line.findIndex(({ failedWith }) => failedWith)
  if (failedAt > 0) return { type: 'check', merges: line.slice(0, Math.ceil(failedAt / 2)) }

  const isOpen = line.length < LONGEST && !line.some(({ checkNow }) => checkNow)
  const ready = run.tasks.find((task) => task.stage === 'merge' && !line.some(({ owner }) => owner === task))
  if (ready && isOpen) return { type: 'merge', task: ready }
  if (!first) return null
  if (!isOpen || !isWorthWaiting(run, line)) return { type: 'check', merges: line }
  return steps.some(({ kind }) => kind === 'await_merges') ? null : { type: 'wait', task: first.owner }
}

/** No task waits for the line, and another is on its way to it. */
function isWorthWaiting({ tasks, andons }: Run, line: QueuedMerge[]): boolean {
  const ids = line.map(({ owner }) => owner.spec.id)
  if (tasks.some(({ stage, spec }) => stage === 'pending' && spec.needs.some((id) => ids.includes(id))))
    return false
  const stuck = andons.map(({ step }) => taskKeyOf(step))
  return tasks.some(({ key, stage }) => ['work', 'check', 'evaluate'].includes(stage) && !stuck.includes(key))
}
