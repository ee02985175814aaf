// The one place where jobs start, so the one place where a pause, a spent budget, a new plan or a full pool holds them back.
import { isCall, type Job } from '../domain/runs/job.ts'
import type { Run } from '../domain/runs/run.ts'
import { pullAndon, pullBudgetAndon } from './andon/pull.ts'
import { isOverBudget, isTaskOverBudget } from './core/budget.ts'
import { budgetAndon } from './core/jobs.ts'
import { mayBeReplaced } from './core/replan.ts'
import { taskConcerned, taskOfStep } from './core/tasks.ts'
import type { Turn } from './core/turn.ts'
import { passOn } from './phases/7-report.ts'

export function isHeld(run: Run, job: Job): boolean {
  if (awaitsPlan(run, job)) return true
  return run.paused || (isCall(job.step) && budgetAndon(run) !== undefined)
}

function awaitsPlan(run: Run, { step }: Job): boolean {
  const task = run.replan && taskConcerned(run, step)
  return !!task && mayBeReplaced(run, task)
}

/** A task behind an andon gives up its slot, so its retry may find them all taken. */
function lacksSlot(run: Run, job: Job): boolean {
  if (job.step.kind !== 'work') return false
  return run.jobs.filter(({ step, released }) => released && step.kind === 'work').length >= run.slots
}

function mustWait(run: Run, job: Job): boolean {
  return isHeld(run, job) || lacksSlot(run, job)
}

export function hasJobsToRelease(run: Run): boolean {
  return run.jobs.some((job) => !job.released && !mustWait(run, job))
}

export function releaseJobs(turn: Turn): void {
  const { run } = turn
  for (const job of run.jobs.filter(({ released }) => !released)) {
    if (mustWait(run, job) || run.next === 'abandon') continue
    const task = isCall(job.step) ? taskOfStep(run, job.step) : undefined
    if (job.step.kind === 'report' && isOverBudget(run)) {
      // The work is delivered, and a summary of it is not worth a question to the chairman.
      run.jobs = run.jobs.filter(({ id }) => id !== job.id)
      passOn(turn, job.step)
    } else if (isCall(job.step) && isOverBudget(run)) {
      pullBudgetAndon(turn)
    } else if (task && isTaskOverBudget(task)) {
      run.jobs = run.jobs.filter(({ id }) => id !== job.id)
      pullAndon(turn, 'task_budget', job.step, (say) => say.spent(task.spent, task.budget))
    } else {
      job.released = true
      turn.effects.push({ type: 'start_job', job: job.id })
    }
  }
}
