// What lets one call into the office.
import type { AdapterSettings, CallRequest, Conversation } from '../adapters/contract.ts'
import type { Agent } from '../domain/agent.ts'
import type { Chain } from '../domain/office.ts'
import type { CallLimits } from '../runner/contract.ts'
import type { Runtime } from '../runtime/context.ts'
import { type CallCaller, tokenFor } from './caller.ts'

export async function passFor(
  { floor }: Runtime,
  agent: Agent,
  { id, adapter, conversation }: { id: string; adapter: AdapterSettings; conversation: Conversation },
  standing: Pick<CallCaller, 'session' | 'cause' | 'room'> &
    Partial<Pick<CallCaller, 'spawn' | 'visibility'>>,
): Promise<NonNullable<CallRequest['office']>> {
  const {
    session,
    cause,
    room,
    spawn = agent.spawn ?? [],
    visibility = agent.visibility ?? 'tree',
  } = standing
  const call = {
    call: id,
    adapter: adapter.name,
    conversation: 'id' in conversation ? conversation.id : null,
  }
  const token = await tokenFor(floor.key, {
    ...call,
    session,
    agent: agent.id,
    cause,
    room,
    spawn,
    visibility,
  })
  return { url: floor.url, token }
}

export const chainMeterName = (chain: string): string => `chain-${chain}`

/** Calls of one chain that run side by side see each other's spending in it. */
export function chainMeter({ chain, budget_tokens }: Chain): CallLimits['meters'][number] {
  return { name: chainMeterName(chain), limit: budget_tokens, cut: 'budget' }
}
