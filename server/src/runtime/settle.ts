// Stores a job's end in one transaction: the queue, the ledger, the conversation and the run.
import { mapStrings, storable } from '../domain/clean.ts'
import { messageOf } from '../domain/problem.ts'
import { countTokens } from '../domain/usage.ts'
import type { Outcome, Spend } from '../pipeline/events.ts'
import type { CallEnd } from '../runner/contract.ts'
import { closeCall, forgetCall } from '../store/calls.ts'
import { releaseConversation } from '../store/conversations.ts'
import { Outage, type Sql } from '../store/database.ts'
import type { QueuedJob } from '../store/jobs.ts'
import type { Runtime } from './context.ts'
import { applyEvent } from './transition.ts'

export async function settle(runtime: Runtime, queued: QueuedJob, outcome: Outcome): Promise<void> {
  try {
    await store(runtime, queued, outcome)
  } catch (error) {
    if (error instanceof Outage) throw error
    // The run goes to the chairman with the fault, instead of waiting for ever on a result it cannot take.
    runtime.log.error({ err: error, run: queued.run, call: queued.id }, 'A run could not take a result')
    const message = `Echelon could not store this step's result: ${messageOf(error)}`
    await store(runtime, queued, { ok: false, failure: { reason: 'problem', message } })
  }
}

async function store(runtime: Runtime, { id, run, job }: QueuedJob, outcome: Outcome): Promise<void> {
  const { database, queue, runners, log } = runtime
  const call = runners.has(id) ? await runners.followCall(id) : null

  // Replies were redacted as they came in. A command is left as the chairman approved it.
  const clean = (text: string, key: string): string =>
    storable(key === 'output' || key === 'message' ? runtime.redact(text) : text)

  await database.transaction(async (sql) => {
    if (!(await queue.finish(sql, id))) return
    const spend = await enterInLedger(sql, id, call, outcome)
    const event = { type: 'job_ended', job, outcome: mapStrings(outcome, clean), spend } as const
    await applyEvent(runtime, sql, { run, key: `job ${job}` }, event)
    if (spend)
      sql.afterCommit(() =>
        log.info({ run, call: id, outcome: endingOf(outcome), tokens: spend.tokens }, 'Call ended'),
      )
  })
}

const endingOf = (outcome: Outcome): string => (outcome.ok ? 'replied' : outcome.failure.reason)

/** A call is paid for whatever became of its reply. `call` is null if none was made. */
export async function enterInLedger(
  sql: Sql,
  id: string,
  call: CallEnd | null,
  outcome: Outcome,
): Promise<Spend | null> {
  await (call ? closeCall(sql, id, endingOf(outcome), call.usage) : forgetCall(sql, id))
  await releaseConversation(sql, id, call?.conversation ?? null)
  return call && { tokens: countTokens(call.usage), costUsd: call.usage.costUsd }
}
