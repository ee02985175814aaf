// One model call, for a run or for a session's mail: its route, its entry in the ledger, its limits and its end.
import type { CallRequest, Conversation } from '../../adapters/contract.ts'
import { loadAdapter } from '../../adapters/registry.ts'
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import type { Agent } from '../../domain/agents/agent.ts'
import type { Chain } from '../../domain/office/office.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Outcome } from '../../pipeline/core/events.ts'
import type { CallSpec } from '../../runner/contract.ts'
import { isEditedCharter } from '../../staff/agents.ts'
import type { Staff } from '../../staff/staff.ts'
import { openCall } from '../../store/calls.ts'
import type { Transaction } from '../../store/database.ts'
import type { Core } from '../context.ts'
import { callLogging } from '../jobs/logging.ts'
import type { Attempt } from '../jobs/owner.ts'
import type { Supervisor } from '../jobs/supervise.ts'
import { metersFor } from '../limits/meters.ts'
import type { ProviderWaits } from '../limits/provider-waits.ts'
import type { Provider } from '../limits/provider.ts'
import type { Routing } from '../limits/routing.ts'
import type { Scope, ScopeOf } from './confinement.ts'
import { speakerOf } from './conversation.ts'
import { type CallFacts, outcomeOf } from './outcome.ts'
import { reachesOffice, toolsFor } from './rights.ts'

/** Who a call is, as its token for the office says. */
export interface CallIdentity {
  id: string
  agent: Agent
  adapter: string
  conversation: Conversation
}

/** What the owner decides about a call that is about to start. */
export interface CallPlan extends Pick<
  CallRequest,
  'cwd' | 'root' | 'tools' | 'schema' | 'task' | 'attachments'
> {
  agent: Agent
  run: Run | null
  hasCharter: boolean
  /** A preset's role goes without its list of points. One that the chairman edited always goes whole. */
  hasBriefRole?: boolean | undefined
  /** A preset's skills are advice for hard work, so such a call goes without. Skills that the chairman gave always go. */
  isRoutine?: boolean
  /** For a call that has a shell and is not writable. */
  scope?: Scope | undefined
  /** What `cwd` is a checkout of. */
  commit?: string | null
  /** For mail or a child that follows from a task's call: the id of the task that pays for it. */
  paidBy?: string | undefined
  /** The most that it may spend. */
  tokens: number
  /** Null for a call that has no tools of the office. */
  office: { chain: Chain; accessFor(call: CallIdentity): Promise<CallRequest['office']> } | null
  /** Called in the transaction that enters the call in the ledger. */
  openConversation(sql: Transaction, speaker: string, adapter: string): Promise<Conversation>
  prompt(conversation: Conversation, adapter: AdapterSettings): string | Promise<string>
}

/** `plan` is asked only if the call has not been started before. */
export type MakeCall = (attempt: Attempt, facts: CallFacts, plan: () => Promise<CallPlan>) => Promise<Outcome>

export interface CallParts {
  core: Core
  supervisor: Supervisor
  routing: Routing
  provider: Provider
  providerWaits: ProviderWaits
  staff: Staff
  scopeOf: ScopeOf
}

export function callMaker(parts: CallParts): MakeCall {
  return async (attempt, facts, plan) => {
    const prepare = async (): Promise<CallSpec> => specOf(parts, attempt, facts, await plan())
    return outcomeOf(parts, attempt.id, facts, await parts.supervisor.call(attempt, prepare))
  }
}

async function specOf(
  { core, routing, scopeOf, staff }: CallParts,
  { id, signal, log, noteWait }: Attempt,
  { kind, run: run_id }: CallFacts,
  plan: CallPlan,
): Promise<CallSpec> {
  const { config, database, host } = core
  const { agent, run, office, cwd, root, schema, task, tokens, attachments } = plan
  const { tools, noShell } = toolsFor(agent, plan.tools)
  noteWait('provider')
  const adapter = await routing.take(agent, signal)
  noteWait(null)
  const model = (await loadAdapter(adapter.name)).modelFor(adapter, agent.rank)
  const writable = tools === 'write'
  const conversation = await database.transaction(async (sql) => {
    await openCall(sql, {
      id,
      run_id: run?.id ?? null,
      task_id: task?.id ?? plan.paidBy ?? null,
      agent_id: agent.id,
      kind,
      writable,
      adapter: adapter.name,
      model,
      host: host.name,
      chain: office?.chain.chain,
    })
    return plan.openConversation(sql, speakerOf(core, agent, adapter.name), adapter.name)
  })
  log.info({ agent: agent.id, kind, task: task?.id }, 'Call started')

  const isPreset = staff.isPreset(agent.id)
  const role =
    plan.hasBriefRole && isPreset ? agent.instructions.replace(/\n+- [^]*/, '') : agent.instructions
  const request: CallRequest = {
    id,
    kind,
    agent: { id: agent.id, rank: agent.rank, folder: agent.folder },
    // No prompt states the rules that the user has added to it.
    instructions:
      plan.hasCharter || isEditedCharter(staff.charter) ? `${staff.charter}\n\n${role}`.trim() : role,
    prompt: await plan.prompt(conversation, adapter),
    attachments,
    schema,
    tools,
    noShell,
    noSkills: plan.isRoutine && isPreset,
    task,
    cwd,
    root,
    ...(writable && run
      ? await scopeOf(run, { root: root ?? cwd, commit: plan.commit ?? null })
      : (plan.scope ?? { env: {}, confinement: null })),
    commandMs: config.timeouts.checkMs,
    conversation,
    office: (await reachesOffice(config.home, agent))
      ? await office?.accessFor({ id, agent, adapter: adapter.name, conversation })
      : undefined,
  }
  if (attachments && request.confinement)
    request.confinement = {
      ...request.confinement,
      readable: [...request.confinement.readable, attachments.folder],
    }
  const { silenceMs, callMs: totalMs } = config.timeouts
  const meters = metersFor(run, office?.chain ?? null, config.dailyTokens)
  const logging = await callLogging(core, { run_id, run }, request)
  return { type: 'call', adapter, request, logging, limits: { tokens, meters, silenceMs, totalMs } }
}
