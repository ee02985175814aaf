// Takes jobs from the queue, and keeps hold of each until its result is stored.
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../domain/problem.ts'
import { tellChairman } from '../store/company.ts'
import { Outage } from '../store/database.ts'
import type { QueuedJob } from '../store/jobs.ts'
import type { Runtime } from './context.ts'
import { carryOut, SHUTDOWN, type Ticket } from './job.ts'
import { hasStarted } from './supervise.ts'

const RETRY_MS = { first: 250, longest: 5000 }

export interface Dispatcher {
  /** Takes every unfinished job that this server is not working on. */
  sweep(): Promise<void>
  /** Stops all work, and stores what it spent. */
  close(): Promise<void>
}

export async function openDispatcher(runtime: Runtime): Promise<Dispatcher> {
  const { host, queue, signals, log } = runtime
  const inHand = new Map<string, { job: QueuedJob; control: AbortController; done: Promise<void> }>()
  let closed = false

  /** Every part of a job is safe to repeat, so one that could not store its result is simply done again. */
  async function persist(ticket: Ticket): Promise<void> {
    const { queued: job } = ticket
    for (let pause = RETRY_MS.first; ; pause = Math.min(2 * pause, RETRY_MS.longest)) {
      try {
        return await carryOut(runtime, ticket)
      } catch (error) {
        log.warn({ err: error, run: job.run, call: job.id }, 'A job could not be stored yet')
        if (closed) return
        if (!(error instanceof Outage)) {
          const notice = { cause: 'stuck', run: job.run, detail: runtime.redact(messageOf(error)) } as const
          await tellChairman(runtime.database, notice, job.id).catch(() => {})
        }
        await sleep(pause)
      }
    }
  }

  /** Resolves once the job has asked for its place, or has ended without one. */
  function begin(job: QueuedJob): Promise<void> {
    if (closed || inHand.has(job.id)) return Promise.resolve()
    const control = new AbortController()
    const { promise: linedUp, resolve: onLinedUp } = Promise.withResolvers<void>()
    const done = persist({ queued: job, signal: control.signal, onLinedUp }).finally(() =>
      inHand.delete(job.id),
    )
    inHand.set(job.id, { job, control, done })
    return Promise.race([linedUp, done])
  }

  // Work that outlived the last server takes its places first, or new work would run beside it.
  const survivors = (await queue.unfinished(host.name)).filter(({ id }) => hasStarted(runtime, id))
  await Promise.all(survivors.map(begin))
  const take = (jobs: QueuedJob[]): void => jobs.forEach((job) => void begin(job))

  signals.on('queued', take)
  signals.on('withdrawn', (ref) => {
    for (const { job, control } of inHand.values())
      if (job.run === ref.run && job.job === ref.job) control.abort()
  })

  return {
    async sweep() {
      const jobs = await queue.unfinished(host.name)
      take(jobs)
      for (const { id, stop } of jobs) if (stop) inHand.get(id)?.control.abort()
    },
    async close() {
      closed = true
      for (const { control } of inHand.values()) control.abort(SHUTDOWN)
      await Promise.all([...inHand.values()].map(({ done }) => done))
    },
  }
}
