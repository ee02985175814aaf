// Stores a job's end in one transaction: the queue, the ledger, the conversation and the run.
import { mapStrings, storable } from '../domain/clean.ts'
import { messageOf } from '../domain/problem.ts'
import { countTokens } from '../domain/usage.ts'
import type { Outcome } from '../pipeline/events.ts'
import { closeCall, forgetCall } from '../store/calls.ts'
import { releaseConversation } from '../store/conversations.ts'
import { Outage } from '../store/database.ts'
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
  // A call is paid for whatever became of its reply.
  const call = runners.has(id) ? await runners.followCall(id) : null
  const spend = call && { tokens: countTokens(call.usage), costUsd: call.usage.costUsd }
  const ending = outcome.ok ? 'replied' : outcome.failure.reason

  // Replies were redacted as they came in. A command is left as the chairman approved it.
  const clean = (text: string, key: string): string =>
    storable(key === 'output' || key === 'message' ? runtime.redact(text) : text)

  await database.transaction(async (sql) => {
    if (!(await queue.finish(sql, id))) return
    await (call ? closeCall(sql, id, ending, call.usage) : forgetCall(sql, id))
    await releaseConversation(sql, id, call?.conversation ?? null)
    const event = { type: 'job_ended', job, outcome: mapStrings(outcome, clean), spend } as const
    await applyEvent(runtime, sql, { run, key: `job ${job}` }, event)
    if (spend)
      sql.afterCommit(() => log.info({ run, call: id, outcome: ending, tokens: spend.tokens }, 'Call ended'))
  })
}
