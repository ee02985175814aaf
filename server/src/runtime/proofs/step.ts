// The step that proves a task.
import type { StepOf } from '../../domain/runs/job.ts'
import { unique } from '../../domain/unique.ts'
import type { Results } from '../../pipeline/core/events.ts'
import { taskByKey } from '../../pipeline/core/tasks.ts'
import { subjectOf } from '../../pipeline/proofs/subject.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import { partOf } from '../jobs/supervise.ts'
import { repositoryOf } from '../projects/folders.ts'
import { prove, type RunOn } from './prove.ts'
import { type ResultParts, resultsOf } from './results.ts'

/** A test may hang on the old code. It is given this, and so many times what the slowest check took on the commit. */
const PATIENCE = { ms: 60_000, times: 10 }

export function proveTask(
  parts: ResultParts,
  attempt: RunAttempt,
  step: StepOf<'prove'>,
): Promise<Results['prove']> {
  const { run } = attempt
  const task = taskByKey(run, step.task)
  const subject = subjectOf(run, task)
  const limitMs = PATIENCE.ms + PATIENCE.times * Math.max(0, ...task.results.map(({ ms }) => ms))
  const runOn: RunOn = (name, commit, checks) => {
    const commands = unique([...(subject.setup ? [subject.setup] : []), ...checks])
    const part = { ...attempt, id: partOf(attempt.id, name) }
    return resultsOf(parts, part, {
      commit,
      commands,
      limitMs,
      judgesWork: false,
      mustPass: name === 'old-tests',
    })
  }
  // The second tree takes the slot of a task that the run does not have under way.
  const atOnce = !subject.usesServices && 2 * run.jobs.length <= run.slots
  return prove(repositoryOf(parts.workspace, run), subject, runOn, { atOnce })
}
