// What a run is at, and which of its requests it has taken back, for its row.
import { CHAIRMAN } from '../../domain/agents/agent.ts'
import { isCall, type Job, type Step } from '../../domain/runs/job.ts'
import type { OpenStep, StepHold, Withdrawal } from '../../domain/runs/open-step.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Happening } from '../core/events.ts'
import { budgetAndon } from '../core/jobs.ts'
import { taskOfStep } from '../core/tasks.ts'
import { isHeld } from '../release.ts'
import { openRequests } from '../requests/open.ts'

const COMMAND_CHARACTERS = 200

export function stepsOf(run: Run): OpenStep[] {
  const jobs = run.jobs.map((job) => ({
    ...describe(run, job.step),
    job: job.id,
    ...(!job.released && { hold: holdOf(run, job) }),
  }))
  const stuck = run.andons.flatMap(({ step, judge }): OpenStep[] =>
    step ? [{ ...describe(run, step), hold: judge === CHAIRMAN ? 'chairman' : 'superior' }] : [],
  )
  const question: OpenStep[] = run.question === null ? [] : [{ kind: 'question', hold: 'chairman' }]
  return [...jobs, ...stuck, ...question]
}

function describe(run: Run, step: Step): OpenStep {
  const task = taskOfStep(run, step)
  return {
    kind: step.kind,
    ...(task && { task: task.spec.id }),
    ...(isCall(step) && { agent: step.agent }),
    ...(step.kind === 'act' && { command: step.command.slice(0, COMMAND_CHARACTERS).toWellFormed() }),
  }
}

function holdOf(run: Run, job: Job): StepHold {
  if (run.paused) return 'paused'
  if (budgetAndon(run)) return 'budget'
  return isHeld(run, job) ? 'plan' : 'slot'
}

/** The posts that asked the chairman before the event, and that it closed without deciding them. */
export function withdrawnRequests(before: Run, after: Run, event: Happening): [number, Withdrawal][] {
  const kept = openRequests(after).map(({ request }) => request)
  if (event.type === 'decided') kept.push(event.request)
  return openRequests(before)
    .filter(({ request }) => !kept.includes(request))
    .map(({ request }) => [request, after.ending ? 'ended' : 'superseded'])
}
