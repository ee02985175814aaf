import { type Step, taskKeyOf } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { withdraw } from './jobs.ts'
import { peek, type Turn } from './turn.ts'

function findTask(run: Run, key: number | null): Task | undefined {
  return key === null ? undefined : run.tasks[peek(run.tasks).findIndex((task) => task.key === key)]
}

export function taskOfStep(run: Run, step: Step | null): Task | undefined {
  return findTask(run, taskKeyOf(step))
}

export function taskOfJob(run: Run, job: number | null): Task | undefined {
  return taskOfStep(run, run.jobs.find(({ id }) => id === job)?.step ?? null)
}

/** The task that a step is for, or whose andon it judges. */
export function taskConcerned(run: Run, step: Step): Task | undefined {
  const judged = step.kind === 'andon' ? run.andons.find(({ id }) => id === step.andon)?.step : step
  return taskOfStep(run, judged ?? null)
}

export function taskByKey(run: Run, key: number): Task {
  const task = findTask(run, key)
  if (!task) throw new Error(`Run ${run.id} has no task with the key ${key}`)
  return task
}

/** The task's commit holds all of the run's branch: it started from it, or carried it onto another commit. */
export function isCurrent(run: Run, { base, carry }: Task): boolean {
  return base === run.head || carry === run.head
}

export function workStep({ worker, key }: Task): Step {
  return { kind: 'work', agent: worker, task: key }
}

export function dropTask(turn: Turn, { key }: Task): void {
  withdraw(turn, (step) => taskKeyOf(step) === key)
  turn.run.tasks = turn.run.tasks.filter((task) => task.key !== key)
  turn.effects.push({ type: 'tidy' })
}
