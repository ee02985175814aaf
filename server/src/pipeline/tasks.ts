import { type Step, taskKeyOf } from '../domain/job.ts'
import type { Run } from '../domain/run.ts'
import type { Task } from '../domain/task.ts'
import { withdraw } from './jobs.ts'
import type { Turn } from './turn.ts'

export function taskOfStep(run: Run, step: Step | null): Task | undefined {
  const key = taskKeyOf(step)
  return run.tasks.find((task) => task.key === key)
}

export function taskByKey(run: Run, key: number): Task {
  const task = run.tasks.find((candidate) => candidate.key === key)
  if (!task) throw new Error(`Run ${run.id} has no task with the key ${key}`)
  return task
}

/** The task's commit holds all of the run's branch: it started from it, or carried it onto another commit. */
export function isCurrent(run: Run, { base, carry }: Task): boolean {
  return base === run.head || carry === run.head
}

export function dropTask(turn: Turn, { key }: Task): void {
  withdraw(turn, (step) => taskKeyOf(step) === key)
  turn.run.tasks = turn.run.tasks.filter((task) => task.key !== key)
  turn.effects.push({ type: 'tidy' })
}
