// The office, for the calls of a run.
import { CEO } from '../domain/agent.ts'
import type { Call } from '../domain/job.ts'
import { callKey, type Chain } from '../domain/office.ts'
import { allowance } from '../pipeline/budget.ts'
import type { Attempt, Runtime } from '../runtime/context.ts'
import type { Room } from '../runtime/places.ts'
import { listTerminals } from '../store/sessions.ts'
import { stopSession } from './children.ts'

/** The evaluator judges alone, and the tools would double the size of a call that has no others. */
export function hasOffice({ kind }: Call, room: Room): boolean {
  return kind !== 'evaluate' && room.tools !== 'none'
}

/** The CEO gets tools at intake only while there is a terminal session to delegate to. */
export async function mayDelegate({ database }: Runtime, call: Call): Promise<boolean> {
  return call.kind === 'intake' && call.agent === CEO && (await listTerminals(database)).length > 0
}

/** Mail and children spend from the call's own allowance. */
export function chainOfCall({ id, run, job }: Attempt): Chain {
  const facts = { run_id: run.id, job: job.id, message_id: null, project_id: run.project?.id ?? null }
  return { chain: `call-${id}`, hops: 0, budget_tokens: allowance(run, job.step), ...facts }
}

/** Children share their parent's folder, so none may outlive the call. */
export function leaveOffice(runtime: Runtime, { id }: Attempt, call: Call): Promise<void> {
  return stopSession(runtime, callKey(call.agent, id), 'Its call has ended.')
}
