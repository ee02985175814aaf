// The one place where jobs start, so the one place where a pause or a spent budget holds them.
import { isCall, type Job } from '../domain/job.ts'
import type { Run } from '../domain/run.ts'
import { pullAndon, pullBudgetAndon } from './andon.ts'
import { isOverBudget, isTaskOverBudget } from './budget.ts'
import { phrases } from './phrases.ts'
import { taskOfStep } from './tasks.ts'
import type { Turn } from './turn.ts'

export function isHeld(run: Run, job: Job): boolean {
  return run.paused || (isCall(job.step) && run.andons.some(({ cause }) => cause === 'run_budget'))
}

export function hasJobsToRelease(run: Run): boolean {
  return run.jobs.some((job) => !job.released && !isHeld(run, job))
}

export function releaseJobs(turn: Turn): void {
  const { run } = turn
  for (const job of run.jobs.filter(({ released }) => !released)) {
    if (isHeld(run, job)) continue
    const task = isCall(job.step) ? taskOfStep(run, job.step) : undefined
    if (isCall(job.step) && isOverBudget(run)) {
      pullBudgetAndon(turn)
    } else if (task && isTaskOverBudget(task)) {
      run.jobs = run.jobs.filter(({ id }) => id !== job.id)
      pullAndon(turn, 'task_budget', phrases(run).spent(task.spent, task.budget), job.step)
    } else {
      job.released = true
      turn.effects.push({ type: 'start_job', job: job.id })
    }
  }
}
