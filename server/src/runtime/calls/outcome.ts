// What the end of a call means to its owner, and to the calls that come after it.
import { z } from 'zod'
import { mapStrings, storable } from '../../domain/clean.ts'
import { type CallKind, Replies, type Reply } from '../../domain/runs/replies.ts'
import type { JobFailure, Outcome } from '../../pipeline/core/events.ts'
import type { Staff } from '../../staff/staff.ts'
import { providerOfCall } from '../../store/calls.ts'
import { tellChairman } from '../../store/company.ts'
import { forgetConversation } from '../../store/conversations.ts'
import type { Core } from '../context.ts'
import type { SupervisedEnd } from '../jobs/supervise.ts'
import { ofModel } from '../limits/provider-names.ts'
import type { Provider } from '../limits/provider.ts'
import { isTrouble, type ProviderWaits } from '../limits/provider-waits.ts'
import { speakerOf } from './conversation.ts'

/** What is known of a call even when an earlier server started it. */
export interface CallFacts {
  kind: CallKind
  agent: string
  run: number | null
  /** Names its conversation, in case that was lost. */
  conversationKey: (speaker: string) => string | null
}

export async function outcomeOf(
  {
    core,
    provider,
    providerWaits,
    staff,
  }: { core: Core; provider: Provider; providerWaits: ProviderWaits; staff: Staff },
  id: string,
  { kind, agent: agentId, run, conversationKey }: CallFacts,
  end: SupervisedEnd,
): Promise<Outcome> {
  const { database, redact } = core
  const outcome = mapStrings(end.outcome, (text) => redact(storable(text)))
  // Most calls end with no need of the ledger's row, so it is read only when asked for.
  let row: ReturnType<typeof providerOfCall> | undefined
  const nameFor = async (limit: { ofModel?: boolean }): Promise<string> => {
    const { adapter, model } = await (row ??= providerOfCall(database, id))
    return ofModel(adapter, limit.ofModel ? model : null)
  }
  const adapter = (): Promise<string> => nameFor({})
  if (end.windows) provider.notePlan(await adapter(), end.windows)
  const stated = !outcome.ok && outcome.failure.reason === 'overage' ? outcome.failure : undefined
  const resetsAt = end.overage?.resetsAt ?? stated?.retryAt
  if (resetsAt) await providerWaits.overages.note(await nameFor(end.overage ?? stated ?? {}), resetsAt, run)
  if (outcome.ok) {
    if (providerWaits.hasTrouble())
      for (const name of [await adapter(), await nameFor({ ofModel: true })])
        await providerWaits.noteSuccess(name)
    return parseReply(kind, outcome.output)
  }
  const failure = { ...outcome.failure, message: outcome.failure.message.slice(0, 4000).toWellFormed() }
  const { reason, message } = failure
  const agent = staff.find(agentId)
  if (reason === 'conversation_lost' && agent) {
    const key = conversationKey(speakerOf(core, agent, await adapter()))
    if (key) await forgetConversation(database, key)
  }
  if (reason === 'flood' && run !== null)
    await tellChairman(database, { cause: 'flood', run, detail: message }, id)
  if (!isTrouble(failure)) return { ok: false, failure: { reason: REASONS[reason] ?? 'error', message } }
  await providerWaits.noteTrouble(await nameFor(failure), failure)
  return { ok: false, failure: { reason: 'interrupted', message } }
}

const REASONS: Partial<Record<string, JobFailure['reason']>> = {
  invalid: 'invalid',
  budget: 'budget',
  timeout: 'timeout',
  forbidden: 'forbidden',
  unfit: 'problem',
  stopped: 'interrupted',
  cap: 'interrupted',
  overage: 'interrupted',
}

function parseReply(kind: CallKind, output: unknown): Outcome {
  const parsed = Replies[kind].safeParse(output)
  if (parsed.success) return { ok: true, result: parsed.data as Reply<'intake'> }
  return { ok: false, failure: { reason: 'invalid', message: z.prettifyError(parsed.error).slice(0, 4000) } }
}
