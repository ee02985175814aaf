// The state of the adapter in use, and of each model that a rank, an agent or the fallback list names.
import { chooseAdapter, probeAdapter, type Probed } from '../../adapters/billing.ts'
import { loadAdapter } from '../../adapters/registry.ts'
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import type { Version } from '../../domain/agents/agent-rows.ts'
import { modelOf, Rank } from '../../domain/agents/agent.ts'
import type { Billing } from '../../domain/company/billing.ts'
import { billingLines } from '../../domain/text/billing.ts'
import type { Models } from '../../config/model-settings.ts'
import { programOnPath } from '../../sandbox/programs.ts'
import type { Finding } from './finding.ts'

type Choice = Models['fallback'][number]

/** A model that calls would go to, and the rank whose calls it would take. */
export interface InUse {
  settings: AdapterSettings
  billing: Billing
  rank: Rank
}

export interface ExaminedModels {
  findings: Finding[]
  inUse: InUse[]
  /** One for each adapter in use. */
  billings: Billing[]
}

export async function examineAdapters(
  { adapters, allAdapters, ranks, fallback }: Models,
  staff: Version[],
): Promise<ExaminedModels> {
  const probes = new Map<string, Promise<Probed>>()
  function probe(settings: AdapterSettings): Promise<Probed> {
    const key = `${settings.name} ${settings.model}`
    const asked = probes.get(key) ?? probeAdapter(settings)
    probes.set(key, asked)
    return asked
  }
  async function finding(
    name: string,
    settings: AdapterSettings,
    needed: boolean,
    use = '',
  ): Promise<Finding> {
    const { readiness: state } = await probe(settings)
    const fault = state.ready ? state.doubt : state.advice
    return state.ready && !fault
      ? { name, result: 'ok', detail: `${state.description}${use}` }
      : { name, result: needed ? 'fail' : 'note', detail: fault ?? '' }
  }

  const { settings: chosen } = await chooseAdapter(adapters, probe)
  const usual = adapters.find(({ name }) => name === chosen?.name) ?? null
  // With none ready, any other that is ready is a way out.
  const ofAdapters = (usual ? adapters : Object.values(allAdapters)).map(async ({ name, env }) => {
    const candidate = adapters.find((each) => each.name === name)
    const use = candidate === usual ? ' (in use)' : ` (to use it, set ECHELON_ADAPTER=${name})`
    const found = await finding(
      name,
      candidate ?? allAdapters[name],
      !!candidate && (!usual || candidate === usual),
      use,
    )
    // A CLI that is installed and passed over may be the one that the user expects.
    return found.result !== 'note' || (candidate && programOnPath(name, env)) ? [found] : []
  })
  const settingsOf = ({ adapter, model }: Choice): AdapterSettings => ({ ...allAdapters[adapter], model })
  const ofModel = (name: string, own: Choice): Promise<Finding> =>
    finding(name, settingsOf(own), true, own.model ? ` (${own.model})` : '')

  const byRank = Rank.options.map((rank) => ({
    rank,
    named: ranks[rank],
    own: modelOf(usual, [ranks[rank]]),
  }))
  const byAgent = staff.flatMap(({ agent_id: id, profile, retired }) =>
    retired
      ? []
      : { id, rank: profile.rank, named: profile, own: modelOf(usual, [ranks[profile.rank], profile]) },
  )
  const ofRanks = byRank.flatMap(({ rank, named, own }) =>
    own && (named.adapter ?? named.model) ? ofModel(rank, own) : [],
  )
  const ofAgents = byAgent.flatMap(({ id, named, own }) =>
    own && (named.adapter ?? named.model)
      ? ofModel('agent', own).then((each) => ({
          ...each,
          detail: `${id}, on ${own.adapter}: ${each.detail}`,
        }))
      : [],
  )
  const standIns = fallback.map((own) => ofModel('fallback', own))
  const findings = (await Promise.all([...ofAdapters, ...ofRanks, ...ofAgents, ...standIns])).flat()

  const byFallback = fallback.flatMap((own) => Rank.options.map((rank) => ({ rank, own })))
  const inUse: InUse[] = []
  for (const { rank, own } of [...byRank, ...byAgent, ...byFallback]) {
    const probed = own && (await probe(settingsOf(own)))
    if (probed?.billing) inUse.push({ settings: probed.settings, billing: probed.billing, rank })
  }
  const perAdapter = new Map(inUse.map((each) => [each.settings.name, each]))
  const billings = await Promise.all([...perAdapter.values()].map(withPlanUsage))
  const billed = billingLines('en', billings).toSorted()
  const ofBilling = billed.map((detail) => ({ name: 'billing', result: 'ok', detail }) as const)
  return { findings: [...findings, ...ofBilling], inUse, billings }
}

/** A provider that does not tell its figures still takes calls, so that is no fault. */
async function withPlanUsage({ settings, billing }: InUse): Promise<Billing> {
  if (billing.payer !== 'subscription') return billing
  const adapter = await loadAdapter(settings.name)
  return { ...billing, windows: await adapter.planUsage?.(settings).catch(() => []) }
}
