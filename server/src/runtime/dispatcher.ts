// Takes jobs from the queue, and keeps hold of each until its result is stored.
import { setTimeout as sleep } from 'node:timers/promises'
import { coalesce } from '../coalesce.ts'
import type { QueuedJob } from '../store/jobs.ts'
import type { Runtime } from './context.ts'
import { carryOut, SHUTDOWN } from './job.ts'

const RETRY_MS = { first: 250, longest: 5000 }

export interface Dispatcher {
  /** Takes every unfinished job that this server is not working on. */
  sweep(): Promise<void>
  /** Stops all work, and stores what it spent. */
  close(): Promise<void>
}

export function openDispatcher(runtime: Runtime): Dispatcher {
  const { queue, signals, log } = runtime
  const inHand = new Map<string, { job: QueuedJob; control: AbortController; done: Promise<void> }>()
  let closed = false

  /** Every part of a job is safe to repeat, so one that could not store its result is simply done again. */
  async function persist(job: QueuedJob, signal: AbortSignal): Promise<void> {
    for (let pause = RETRY_MS.first; ; pause = Math.min(2 * pause, RETRY_MS.longest)) {
      try {
        return await carryOut(runtime, job, signal)
      } catch (error) {
        log.warn({ err: error, run: job.run, call: job.id }, 'A job could not be stored yet')
        if (closed) return
        await sleep(pause)
      }
    }
  }

  function take(jobs: QueuedJob[]): void {
    for (const job of jobs) {
      if (closed || inHand.has(job.id)) continue
      const control = new AbortController()
      inHand.set(job.id, {
        job,
        control,
        done: persist(job, control.signal).finally(() => inHand.delete(job.id)),
      })
    }
  }

  const claiming = coalesce(
    async () => take(await queue.claim()),
    (error) => log.warn({ err: error }, 'New jobs wait for the database'),
  )
  signals.on('queued', claiming.request)
  signals.on('withdrawn', (ref) => {
    for (const { job, control } of inHand.values())
      if (job.run === ref.run && job.job === ref.job) control.abort()
  })

  return {
    async sweep() {
      take(await queue.unfinished())
    },
    async close() {
      closed = true
      for (const { control } of inHand.values()) control.abort(SHUTDOWN)
      await Promise.all([claiming.close(), ...[...inHand.values()].map(({ done }) => done)])
    },
  }
}
