// While a run has tasks under way it is stored in parts, so that a step does not rewrite the whole plan.
import type { Run } from '../domain/runs/run.ts'
import type { StoredRun } from '../pipeline/stored/format.ts'

/** By name: a field of the run, or for a task its position. */
export type Parts = Map<string, unknown>

/** Fields that can be large, and that most steps leave alone. */
const APART: (keyof Run)[] = [
  'order',
  'decisions',
  'roster',
  'memory',
  'answered',
  'quoted',
  'bugfix',
  'earlier',
  'opord',
  'debate',
  'sections',
  'missingTools',
  'standing',
  'earlierPlan',
  'approval',
  'baseline',
  'results',
  'files',
]

/** A run with a verdict is whole, which is how SQL reads past runs, and takes the least room. */
export function split(stored: StoredRun): { state: object; parts: Parts } {
  const { tasks, ending } = stored.context
  const parts: Parts = new Map()
  if (tasks.length === 0 || ending !== null) return { state: stored, parts }
  const context: Partial<Run> = { ...stored.context, tasks: [] }
  for (const name of APART) {
    parts.set(name, context[name])
    context[name] = undefined
  }
  for (const [position, task] of tasks.entries()) parts.set(String(position), task)
  return { state: { ...stored, context }, parts }
}

/** Gives the run as its own version stored it, for `parseStoredRun`. */
export function join({ state, parts }: { state: { context: object }; parts: object | null }): unknown {
  if (parts === null) return state
  const isTask = ([name]: [string, unknown]): boolean => /^\d+$/.test(name)
  // An object lists whole-number keys in ascending order.
  const entries = Object.entries(parts)
  const tasks = entries.filter(isTask).map(([, task]) => task)
  const fields = Object.fromEntries(entries.filter((entry) => !isTask(entry)))
  return { ...state, context: { ...state.context, ...fields, tasks } }
}
