// A task's review: the server runs its checks and its proofs, then a separate evaluator judges its diff.
import type { CheckResult } from '../../domain/runs/check.ts'
import { isBackgroundBaseline, type Step } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Setback, Task } from '../../domain/runs/task.ts'
import { pullAndon } from '../andon/pull.ts'
import { whoCovers } from '../core/chain.ts'
import { issue, openSteps } from '../core/jobs.ts'
import { isCurrent, taskByKey, workStep } from '../core/tasks.ts'
import type { Taker, Turn } from '../core/turn.ts'
import { setbackText } from '../phrases/texts.ts'
import { failuresOf, hungAtBaseline, ownChecks, timedOut, withStanding } from './checks.ts'
import { findingTexts, keepFindings } from './findings.ts'
import { moveTask } from './stages.ts'

const AUTO_FIXES = 3

/** Conflicts come from other tasks landing first, so they are counted apart from a worker's own mistakes. */
const CONFLICTS_ALLOWED = 5

export function commitOf(task: Task): string {
  if (task.commit === null) throw new Error(`Task ${task.spec.id} has no commit yet`)
  return task.commit
}

export function reviewStep(run: Run, task: Task): Step {
  if (task.stage === 'evaluate') {
    return { kind: 'evaluate', agent: whoCovers(run, 'evaluator', task.domain), task: task.key }
  }
  return {
    kind: 'check_task',
    task: task.key,
    commit: commitOf(task),
    commands: withStanding(run, ownChecks(task)),
  }
}

export const takeTaskChecks: Taker<'check_task'> = (turn, results, step) => {
  const { run } = turn
  const task = taskByKey(run, step.task)
  task.results = results
  const failed = failuresOf(run, task, results, isCurrent(run, task))
  if (failed.length === 0) return issue(turn, { kind: 'prove', task: task.key })
  doubtBaseline(turn, task, failed)
  sendBack(turn, task, { cause: 'checks', on: 'task', failed })
}

/**
 * A pass that an earlier run saw may no longer hold on this machine. So when a worker's fix does not help, the check
 * runs on the base again.
 */
function doubtBaseline(turn: Turn, { setback }: Task, failed: CheckResult[]): void {
  const { run } = turn
  const before = setback?.cause === 'checks' ? setback.failed : []
  const background = run.baseline
    .filter(({ from_run }) => from_run !== undefined)
    .map(({ command }) => command)
    .filter((doubted) => [before, failed].every((some) => some.some(({ command }) => command === doubted)))
  if (background.length === 0 || !run.base || openSteps(run).some(isBackgroundBaseline)) return
  const commands = withStanding(run, background)
  issue(turn, { kind: 'check_baseline', commit: run.base, commands, background, afresh: true })
}

export const takeEvaluation: Taker<'evaluate'> = (turn, evaluation, call) => {
  const task = taskByKey(turn.run, call.task)
  keepFindings(task, evaluation)
  if (evaluation.pass) moveTask(task, 'accepted')
  else sendBack(turn, task, { cause: 'evaluator', findings: findingTexts(evaluation) })
}

/** Returns a task to its worker with what went wrong, or pulls the andon once it is out of auto-fixes. */
export function sendBack(turn: Turn, task: Task, setback: Setback): void {
  const { run } = turn
  const hangs = hungBefore(run, task, setback)
  moveTask(task, 'sent_back')
  task.setback = setback
  const isConflict = setback.cause === 'conflict'
  if (hangs || (isConflict ? task.conflicts >= CONFLICTS_ALLOWED : task.fixes >= AUTO_FIXES)) {
    pullAndon(turn, hangs ? 'timeouts' : 'fixes', workStep(task), (say) => setbackText(say, setback))
  } else if (isConflict) {
    task.conflicts += 1
  } else {
    task.fixes += 1
    task.autoFixes += 1
    run.autoFixes += 1
  }
}

/** Each timeout costs the whole time limit, so the second is not left to the worker. */
function hungBefore(run: Run, task: Task, setback: Setback): boolean {
  const hanging = (of: Setback | null): CheckResult[] =>
    of?.cause === 'checks' ? of.failed.filter(timedOut) : []
  return hanging(setback).some(
    ({ command }) => hungAtBaseline(run, command) || hanging(task.setback).length > 0,
  )
}
