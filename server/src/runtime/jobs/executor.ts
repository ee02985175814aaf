// Carries every job from the queue to its stored result. A job whose runner exists is followed, never started again.
import { messageOf, Problem } from '../../domain/problem.ts'
import type { Outcome } from '../../pipeline/core/events.ts'
import type { Runners } from '../../runner/contract.ts'
import { tellChairman } from '../../store/company.ts'
import { Outage } from '../../store/database.ts'
import type { JobQueue, QueuedJob } from '../../store/jobs.ts'
import { forgetWaits } from '../../store/runs.ts'
import { poll } from '../../system/poll.ts'
import type { Core } from '../context.ts'
import type { Admit } from './admission.ts'
import { type Attempt, INTERRUPTED, ownerOf, type Owners } from './owner.ts'
import { storeResult } from './result.ts'
import { type RunningJob, type RunningJobs, stopJob } from './running.ts'
import { copyLogsOf, Cutoff, hasStarted, stopRunnersOf } from './supervise.ts'
import { trackWaits } from './waits.ts'

const RETRY = { everyMs: 250, slowestMs: 5000 }

const SHUTDOWN = new Error('The server is stopping')

export interface ExecutorParts {
  core: Core
  queue: JobQueue
  running: RunningJobs
  runners: Runners
  admit: Admit
}

/** Disposing of it stops all work, and stores what that spent. */
export async function startExecutor(parts: ExecutorParts, owners: Owners): Promise<AsyncDisposable> {
  const { core, queue, running, runners, admit } = parts
  let closed = false
  /** Work that outlived the last server takes its slots first, or new work would run beside it. */
  let startedJobsHaveAsked: Promise<unknown> = Promise.resolve()

  async function take(job: QueuedJob): Promise<void> {
    // The queue handed it over twice, so the first result may have been refused.
    for (let earlier; (earlier = running.get(job.id));) await earlier.stored
    if (closed) return
    const hasAsked = Promise.withResolvers<void>()
    const stored = Promise.withResolvers<void>()
    const held: RunningJob = { job, control: new AbortController(), slot: null, stored: stored.promise }
    running.set(job.id, held)
    if (hasStarted(runners, job.id))
      startedJobsHaveAsked = Promise.all([startedJobsHaveAsked, hasAsked.promise])
    else await Promise.resolve().then(() => startedJobsHaveAsked)
    await persist(held, hasAsked.resolve)
    running.delete(job.id)
    stored.resolve()
  }

  /** Every part of a job is safe to repeat, so one that could not store its result is done again. */
  async function persist(held: RunningJob, onAskedForSlot: () => void): Promise<void> {
    const { job } = held
    async function report(error: unknown): Promise<'left' | null> {
      core.log.warn({ err: error, job }, 'A job could not be stored yet')
      if (closed) {
        onAskedForSlot()
        return 'left'
      }
      if (error instanceof Outage || job.owner === 'change') return null
      const detail = core.redact(messageOf(error))
      const notice =
        job.owner === 'run'
          ? ({ cause: 'stuck', run: job.run, detail } as const)
          : ({ cause: 'chain', from: 'its senders', to: job.session, detail } as const)
      await tellChairman(core.database, notice, job.id).catch(() => {})
      return null
    }
    await poll(() => execute(held, onAskedForSlot).catch(report), RETRY)
  }

  async function execute(held: RunningJob, onAskedForSlot: () => void): Promise<'stored' | 'left'> {
    const { job } = held
    const { id, owner: _, ...ref } = job
    const { signal } = held.control
    const log = core.log.child({ ...ref, call: id })
    using waits = trackWaits(core, job)
    const attempt: Attempt = { id, hasStarted: hasStarted(runners, id), signal, log, noteWait: waits.note }
    const owner = ownerOf(owners, job)
    using leaving = new DisposableStack()
    let outcome: Outcome<unknown> = INTERRUPTED
    held.slot = null
    try {
      const needs = await owner.needs(job, attempt)
      held.slot = needs && leaving.use(await admit(needs, attempt, onAskedForSlot))
      outcome = (needs && (await owner.perform(job, attempt))) ?? INTERRUPTED
    } catch (error) {
      if (error instanceof Outage) throw error
      const wasStopped = signal.aborted || (error instanceof Cutoff && error.cause === 'stopped')
      if (!wasStopped) outcome = failureOf(error, attempt)
    }
    onAskedForSlot()
    await stopRunnersOf(runners, id)
    if (attempt.hasStarted) await copyLogsOf(core, runners, id)
    // The next start takes it up. A runner that was not followed may hold a reply that is paid for.
    if (signal.reason === SHUTDOWN && !outcome.ok && !(held.slot && hasStarted(runners, id))) return 'left'
    await storeResult(parts, owner, job, outcome, log)
    return 'stored'
  }

  await forgetWaits(core.database, core.host.name)
  await queue.work({
    run: (jobs) => jobs.forEach((job) => void take(job)),
    stop: (job) => void stopJob(running, job),
    isRunning: (id) => running.has(id),
  })
  return {
    async [Symbol.asyncDispose]() {
      closed = true
      queue.stopWork()
      for (const { control } of running.values()) control.abort(SHUTDOWN)
      await Promise.all(running.values().map(({ stored }) => stored))
    },
  }
}

function failureOf(error: unknown, { log }: Attempt): Outcome {
  if (error instanceof Problem) return { ok: false, failure: { reason: 'problem', message: error.message } }
  log.warn({ err: error }, 'A job failed')
  return { ok: false, failure: { reason: 'error', message: messageOf(error).slice(0, 4000) } }
}
