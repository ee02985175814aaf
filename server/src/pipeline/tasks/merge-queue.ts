// Merges that are ready together are checked together, and split only when that fails. The run's branch comes to
// rest only on a commit whose checks have passed.
import { type CheckResult, isPass } from '../../domain/runs/check.ts'
import { taskKeyOf } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Merge, Setback, Task } from '../../domain/runs/task.ts'
import { unique } from '../../domain/unique.ts'
import { isSettled, issue, withdraw } from '../core/jobs.ts'
import { isCurrent, taskByKey } from '../core/tasks.ts'
import { peek, type Taker, type Turn } from '../core/turn.ts'
import { failedAtBaseline, failuresOf, ownChecks, stillFlaky, withStanding } from './checks.ts'
import { type QueuedMerge, lineOf, nextMergeMove } from './merge-line.ts'
import { commitOf, sendBack } from './review.ts'
import { moveTask } from './stages.ts'

const MERGE_STEPS = ['merge', 'await_merges', 'check_merge']

export function headOf(run: Run): string {
  if (run.head === null) throw new Error(`Run ${run.id} has no project yet`)
  return run.head
}

export function hasMergeMove(run: Run): boolean {
  return isSettled(run) && nextMergeMove(run) !== null
}

export function moveMerges(turn: Turn): void {
  const move = nextMergeMove(peek(turn.run))
  if (move?.type === 'merge') merge(turn, taskByKey(turn.run, move.task.key))
  else if (move?.type === 'wait') issue(turn, { kind: 'await_merges', task: move.task.key })
  else if (move?.type === 'check') check(turn, move.merges)
  else if (move?.type === 'judge' && !blame(turn, move.merge, move.merge.failedWith ?? []))
    check(turn, [move.merge])
}

function merge(turn: Turn, task: Task): void {
  const { run } = turn
  // Nothing has landed since the task began, so its own commit is the merged result, and that was checked.
  if (isCurrent(run, task)) return land(turn, task, commitOf(task), task.results)
  const onto = lineOf(peek(run)).at(-1)?.commit ?? headOf(run)
  issue(turn, { kind: 'merge', task: task.key, onto, commit: commitOf(task) })
}

export const takeMerge: Taker<'merge'> = (turn, merged, { task, onto, commit: work }) => {
  const { run } = turn
  const line = lineOf(peek(run))
  if (merged.ok) keepLine(run, [...line, { task, work, onto, commit: merged.commit }])
  // The conflict may be with a merge that will not land, so the task is tried again after them.
  else if (onto !== run.head) closeLine(run)
  else redoOnHead(turn, taskByKey(run, task), { cause: 'conflict', files: merged.conflicts })
}

export const takeMergeWait: Taker<'await_merges'> = ({ run }) => closeLine(run)

function closeLine(run: Run): void {
  keepLine(
    run,
    lineOf(peek(run)).map((each) => ({ ...each, checkNow: true })),
  )
}

function keepLine(run: Run, line: (Merge & Partial<QueuedMerge>)[]): void {
  run.merges = line.map(({ owner: _owner, ...each }) => each)
}

function check(turn: Turn, merges: QueuedMerge[]): void {
  const { tasks } = peek(turn.run)
  const last = merges.at(-1)
  if (!last) return
  withdraw(turn, ({ kind }) => kind === 'await_merges')
  // The last merge has the final commit's files, so the final checks need no checkout of their own.
  const landed = tasks.filter(({ stage }) => stage === 'merged')
  const others = landed.length + merges.length === tasks.length ? landed : []
  const commands = withStanding(turn.run, [...merges.map(({ owner }) => owner), ...others].flatMap(ownChecks))
  issue(turn, { kind: 'check_merge', task: last.task, commit: last.commit, commands })
}

export const takeMergeChecks: Taker<'check_merge'> = (turn, results, step) => {
  const run = peek(turn.run)
  const line = lineOf(run)
  const at = line.findIndex(({ task, commit }) => task === step.task && commit === step.commit)
  const [checked, last] = [line.slice(0, at + 1), line[at]]
  // The line has changed meanwhile, and is made again.
  if (!last || (at === 0 && blame(turn, last, results))) return
  if (at > 0 && hasFailed(run, checked, results))
    return keepLine(turn.run, line.with(at, { ...last, failedWith: results }))
  for (const { task, owner, commit } of checked)
    land(turn, taskByKey(turn.run, task), commit, resultsFor(run, owner, results))
  keepLine(turn.run, line.slice(at + 1))
}

function resultsFor(run: Run, task: Task, results: CheckResult[]): CheckResult[] {
  const commands = withStanding(run, ownChecks(task))
  return results.filter(({ command }) => commands.includes(command))
}

/** A standing check that one of the tasks has repaired must keep passing, though it has not landed yet. */
function hasFailed(run: Run, merges: QueuedMerge[], results: CheckResult[]): boolean {
  const repaired = merges.flatMap(({ owner }) => repairedBy(run, owner.results))
  const after = { ...run, fixedChecks: [...run.fixedChecks, ...repaired] }
  return merges.some(
    ({ owner }) => failuresOf(after, owner, resultsFor(run, owner, results), true).length > 0,
  )
}

/** For a merge that stands on the head. Sends its task back if it has failed a check that is its to pass. */
function blame(turn: Turn, { task: key, owner }: QueuedMerge, all: CheckResult[]): boolean {
  const results = resultsFor(turn.run, owner, all)
  const failed = failuresOf(turn.run, owner, results, true)
  if (failed.length === 0) return false
  const task = taskByKey(turn.run, key)
  task.results = results
  redoOnHead(turn, task, { cause: 'checks', on: 'merge', failed })
  return true
}

function repairedBy(run: Run, results: CheckResult[]): string[] {
  return results
    .filter(({ command, outcome }) => isPass(outcome) && failedAtBaseline(run, command))
    .map(({ command }) => command)
}

/** Takes a task out of the line, with the merges that stand on its own. */
export function leaveLine(turn: Turn, { key }: Task): void {
  const merges = turn.run.merges ?? []
  const at = merges.findIndex(({ task }) => task === key)
  const gone = at === -1 ? [key] : merges.splice(at).map(({ task }) => task)
  withdraw(turn, (step) => gone.includes(taskKeyOf(step) ?? NaN) && MERGE_STEPS.includes(step.kind))
}

/** All of the run's work now stands on `base`. */
export function moveBase(run: Run, base: string): void {
  run.base = base
  if (run.revision && run.revision.from !== base) Object.assign(run.revision, { from: base, unrevised: null })
}

function redoOnHead(turn: Turn, task: Task, setback: Setback): void {
  leaveLine(turn, task)
  task.base = turn.run.head
  task.carry = task.commit
  task.carryFrom = null
  sendBack(turn, task, setback)
}

function land(turn: Turn, task: Task, commit: string, results: CheckResult[]): void {
  const { run } = turn
  leaveLine(turn, task)
  run.fixedChecks = unique([...run.fixedChecks, ...repairedBy(run, results)])
  if (task.carry === run.head && task.base !== null) moveBase(run, task.base)
  if (run.revision?.carry?.head === task.carry) run.revision.carry = null
  run.head = commit
  task.landed ??= { commit, order: peek(run.tasks).filter(({ landed }) => landed).length }
  if (run.memory && task.checklist) run.memory.checklist = { ...task.checklist }
  // The final checks supply the report's output, so the stored run need not grow by each task's.
  task.results = stillFlaky(results, task.results).map((result) => ({ ...result, output: '' }))
  for (const trial of Object.values(task.proof?.trials ?? {})) trial.output = ''
  task.setback = null
  moveTask(task, 'landed')
  turn.effects.push({ type: 'tidy' })
}
