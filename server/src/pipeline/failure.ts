// What a run does about each way that a job can fail.
import { isCall, type Job } from '../domain/runs/job.ts'
import type { AndonCause } from '../domain/runs/run.ts'
import { skipJudge } from './andon/judgement.ts'
import { pullAndon, pullBudgetAndon } from './andon/pull.ts'
import { tryAgain } from './andon/retry.ts'
import { isTaskOverBudget } from './core/budget.ts'
import type { JobFailure } from './core/events.ts'
import { issue } from './core/jobs.ts'
import { taskByKey, taskOfStep, workStep } from './core/tasks.ts'
import type { Turn } from './core/turn.ts'
import { leavePending } from './phases/6-review.ts'
import { passOn } from './phases/7-report.ts'
import { takeAction } from './requests/actions.ts'

export function takeFailure(turn: Turn, job: Job, { reason, message }: JobFailure): void {
  if (reason === 'problem') {
    giveUp(turn, job, 'problem', message)
  } else if (reason === 'budget' && isCall(job.step)) {
    takeBudgetCut(turn, job, message)
  } else if (reason === 'interrupted') {
    issue(turn, job.step, { ...job, again: job.again ?? { cause: reason, detail: message } })
  } else {
    // What keeps a worktree from being committed is in that worktree, so its worker is asked again.
    const next =
      job.step.kind === 'commit' ? { ...job, step: workStep(taskByKey(turn.run, job.step.task)) } : job
    const limit = tryAgain(turn, next, { cause: reason === 'budget' ? 'error' : reason, detail: message })
    if (limit) giveUp(turn, next, limit, message)
  }
}

function takeBudgetCut(turn: Turn, job: Job, message: string): void {
  if (job.step.kind === 'report') return passOn(turn, job.step)
  // Other calls in flight may have used up the run's budget, though the run has not been told of them yet.
  const task = taskOfStep(turn.run, job.step)
  if (!task || !isTaskOverBudget(task)) pullBudgetAndon(turn)
  if (turn.run.next === 'abandon') return
  issue(turn, job.step, { ...job, again: { cause: 'interrupted', detail: message } })
}

function giveUp(turn: Turn, { step }: Job, cause: AndonCause, detail: string): void {
  // A run that has reached its verdict reports it, with or without a summary or a branch.
  if (step.kind === 'keep_work') return
  // The action's card says that its diff is missing.
  if (step.kind === 'compare_actions') return
  if (step.kind === 'report') passOn(turn, step)
  else if (step.kind === 'accept') leavePending(turn, detail)
  else if (step.kind === 'act') takeAction(turn, { outcome: 'failed', output: detail }, step)
  else if (step.kind === 'andon') skipJudge(turn, step)
  else pullAndon(turn, cause, step, detail)
}
