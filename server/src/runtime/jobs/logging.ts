// What a runner is told about its logs: whose they are, what to mask, and how much to keep.
import type { CallRequest } from '../../adapters/contract.ts'
import { isCall } from '../../domain/runs/job.ts'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import { taskOfStep } from '../../pipeline/core/tasks.ts'
import type { Logging } from '../../runner/contract.ts'
import { copiedSecrets } from '../../workspace/worktree/copied-secrets.ts'
import type { Core } from '../context.ts'
import type { CheckAttempt } from './owner.ts'

const SIZES = { embedded: { head: 150_000, tail: 450_000 }, hosted: { head: 20_000, tail: 60_000 } }

const sizeFor = ({ config }: Core): Logging['size'] => SIZES[config.hosted ? 'hosted' : 'embedded']

/** Mail may be read for a run, whose state is then not at hand. */
interface CallOwner {
  run_id: number | null
  run: Run | null
}

export async function callLogging(
  core: Core,
  { run_id, run }: CallOwner,
  { id, kind, agent, task, office }: CallRequest,
): Promise<Logging> {
  return {
    about: { run_id, job: id, task_id: task?.id ?? null, step: kind, agent_id: agent.id },
    secrets: [...core.secrets, ...(office ? [office.token] : []), ...(await secretsCopiedFor(run))],
    size: sizeFor(core),
  }
}

/** `part` names the tree of a proof, or what the commands are for where the job is no step of the run. */
export async function shellLogging(
  core: Core,
  { id, run, job, purpose }: CheckAttempt,
  part: string | undefined,
): Promise<Logging> {
  const step = job?.step ?? null
  return {
    about: {
      run_id: run.id,
      job: id,
      task_id: taskOfStep(run, step)?.spec.id ?? null,
      step: part ?? step?.kind ?? purpose ?? 'accept',
      agent_id: step && isCall(step) ? step.agent : null,
    },
    setup: approvedSettings(run).setup,
    secrets: [...core.secrets, ...(await secretsCopiedFor(run))],
    size: sizeFor(core),
  }
}

async function secretsCopiedFor(run: Run | null): Promise<string[]> {
  return run?.project ? copiedSecrets(run.project, approvedSettings(run).copy) : []
}
