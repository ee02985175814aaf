import { isBackgroundBaseline, isCall, type Job, type Step, taskKeyOf } from '../../domain/runs/job.ts'
import { type Andon, type EndStatus, type Run } from '../../domain/runs/run.ts'
import { inBoth, type Wording } from '../phrases/language.ts'
import { nextId, type Turn } from './turn.ts'

type Attempts = Partial<Pick<Job, 'errors' | 'timeouts' | 'rejections' | 'again'>>

/** Asks for a step. The job starts once `release` lets it. */
export function issue({ run }: Turn, step: Step, attempts: Attempts = {}): void {
  const { errors = 0, timeouts = 0, rejections = 0, again = null } = attempts
  run.jobs.push({ id: nextId(run), step, released: false, errors, timeouts, rejections, again })
}

/** Gives up the matching steps, whether they are running, held or stuck behind an andon. */
export function withdraw(turn: Turn, matches: (step: Step) => boolean): void {
  const { run } = turn
  const andons = run.andons.filter(({ step }) => step !== null && matches(step)).map(({ id }) => id)
  const goes = ({ step }: Job): boolean =>
    step.kind === 'andon' ? andons.includes(step.andon) : matches(step)
  for (const job of run.jobs.filter(goes)) withdrawJob(turn, job)
  run.andons = run.andons.filter(({ id }) => !andons.includes(id))
}

/** A job that has started is stopped, and the run and its task are still charged for what it spent. */
export function withdrawJob({ run, effects }: Turn, { id, step, released }: Job): void {
  run.jobs = run.jobs.filter((job) => job.id !== id)
  if (!released) return
  run.withdrawn.push(id)
  if (isCall(step)) (run.withdrawnCalls ??= {})[id] = step
  effects.push({ type: 'stop_job', job: id })
}

/** While it is open, no model call of the run starts. */
export function budgetAndon(run: Run): Andon | undefined {
  return run.andons.find(({ cause }) => cause === 'run_budget')
}

/** Every step that is asked for and not done. */
export function openSteps(run: Run): Step[] {
  return [...run.jobs, ...run.andons].flatMap(({ step }) => (step && step.kind !== 'andon' ? [step] : []))
}

/** Tasks go on by themselves, even while the plan is made again. Every other step belongs to the phase. */
function belongsToPhase(step: Step): boolean {
  return taskKeyOf(step) === null
}

/** The phase has nothing more to wait for, and nothing has sent the run elsewhere. */
export function isSettled(run: Run): boolean {
  return (
    run.next === null && !openSteps(run).some((step) => belongsToPhase(step) && !isBackgroundBaseline(step))
  )
}

export function isConcluded(run: Run): boolean {
  return isSettled(run) && run.ending !== null
}

/** Past this point the work may be delivered already, so it can be neither amended nor cancelled. */
export function isCommitted(run: Run): boolean {
  return (
    run.ending !== null ||
    run.jobs.some(({ step, released }) => ['deliver', 'apply_staffing'].includes(step.kind) && released)
  )
}

/** Breaks off the current phase. */
export function sendTo(turn: Turn, next: NonNullable<Run['next']>): void {
  withdraw(turn, belongsToPhase)
  turn.run.planRequest = null
  turn.run.next = next
}

/** Gives the run its verdict. A pause ends with it, or the report would wait. */
export function conclude(run: Run, status: EndStatus, reason: Wording): void {
  run.ending = { status, reasons: inBoth(reason) }
  run.paused = false
}

/** Ends the run without delivering anything. */
export function abandon(turn: Turn, status: 'failed' | 'cancelled', reason: Wording): void {
  const { run } = turn
  withdraw(turn, () => true)
  run.andons = []
  run.question = null
  run.council = null
  run.hasTurn = false
  if (run.staffing) run.staffing.request = null
  conclude(run, status, reason)
  sendTo(turn, 'abandon')
}
