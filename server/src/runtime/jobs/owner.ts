// What the executor asks of whatever a job is for: a run, a session that reads its mail, or a request about changes.
import type { Logger } from 'pino'
import type { Job, JobRef } from '../../domain/runs/job.ts'
import type { JobWait } from '../../domain/runs/open-step.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Outcome, Results, Spend } from '../../pipeline/core/events.ts'
import type { Transaction } from '../../store/database.ts'
import type { QueuedJob } from '../../store/jobs.ts'
import type { Lane } from './lanes.ts'

/** What a job needs before it may start. */
export interface Needs {
  lane: Lane
  /** The lane is a project's turn to deliver. */
  isTurn?: boolean
  /** Jobs of one group share a fair part of the lane. */
  group: number
  /** A call needs a model for its agent, and the daily cap not reached. */
  agent: string | null
  /** It starts no agent and no command, so SCRAM does not hold it. */
  isHarmless?: boolean
  /** The run whose commands it runs, which needs the sandbox. */
  commandsOf?: number
}

export interface Attempt {
  /** The id of the queued job, and of its call. */
  id: string
  /** What its commands are for, where it is no step of a run and no accept or undo. */
  purpose?: 'push'
  /** An earlier server started its runner, which is only followed now. */
  hasStarted: boolean
  /** Aborted when the job is no longer wanted. */
  signal: AbortSignal
  log: Logger
  /** Tells the chairman why the job stands still, or with null that it goes on. */
  noteWait: (wait: JobWait | null) => void
}

/** A run's job that has been admitted, with the run as it stood then. */
export type RunAttempt = Attempt & { run: Run; job: Job }

/** Checks also run for a run that has ended, when its change is accepted or undone. */
export type CheckAttempt = Attempt & { run: Run; job?: Job }

export interface Owner<Ref extends JobRef, Result = Results[keyof Results]> {
  /** Null when the job is no longer wanted. */
  needs(job: QueuedJob<Ref>, attempt: Attempt): Promise<Needs | null>
  /** Safe to repeat. Null when the job is no longer wanted. */
  perform(job: QueuedJob<Ref>, attempt: Attempt): Promise<Outcome<Result> | null>
  /** In the transaction that completes the job. `spend` is null when no model was called. */
  takeResult(
    sql: Transaction,
    job: QueuedJob<Ref>,
    outcome: Outcome<Result>,
    spend: Spend | null,
  ): Promise<void>
  /** In the transaction that cancels the job, because its host is dead. */
  takeLoss(sql: Transaction, job: QueuedJob<Ref>, spend: Spend | null): Promise<void>
}

export type Owners = { [Name in JobRef['owner']]: Owner<Extract<JobRef, { owner: Name }>, unknown> }

export const ownerOf = (owners: Owners, job: JobRef): Owner<JobRef, unknown> => owners[job.owner]

export const INTERRUPTED: Outcome = {
  ok: false,
  failure: { reason: 'interrupted', message: 'It was stopped before it finished.' },
}
