// The jobs that this server holds, from their claim until their result is stored.
import { jobKey, type JobRef } from '../../domain/runs/job.ts'
import type { QueuedJob } from '../../store/jobs.ts'
import type { Slot } from './lanes.ts'

export interface RunningJob {
  job: QueuedJob
  control: AbortController
  /** Null until it is admitted. */
  slot: Slot | null
  /** Also resolves if it is left in the queue, because the server is stopping. */
  stored: Promise<void>
}

/** By the job's id. */
export type RunningJobs = Map<string, RunningJob>

/** A session may have two for a moment: one that has just ended, and the next. The latest comes first. */
export function findRunning(running: RunningJobs, ref: JobRef): RunningJob[] {
  return [...running.values()].filter(({ job }) => jobKey(job) === jobKey(ref)).reverse()
}

/** Resolves once what the job spent is stored. */
export async function stopJob(running: RunningJobs, ref: JobRef): Promise<void> {
  const found = findRunning(running, ref)
  for (const { control } of found) control.abort()
  await Promise.all(found.map(({ stored }) => stored))
}
