// Which adapters are ready. While one is not, its calls wait and it is looked at again.
import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import { chooseAdapter, otherBillings, probeAdapter } from '../../adapters/billing.ts'
import type { Adapter, Readiness } from '../../adapters/contract.ts'
import { loadAdapter } from '../../adapters/registry.ts'
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import type { Config } from '../../config/config.ts'
import { identityOf } from '../../config/host-name.ts'
import type { AdapterName, Rank } from '../../domain/agents/agent.ts'
import { type Billing, mergeWindows, type PlanWindow } from '../../domain/company/billing.ts'
import type { Hold } from '../../domain/company/notices.ts'
import { saveReadiness, storedBilling, tellChairman } from '../../store/company.ts'
import type { Sql } from '../../store/database.ts'
import { repeat, warning } from '../../system/coalesce.ts'

const PROBE_MS = 5000

export interface Provider {
  /** Whether the usual adapter was ready at the start. */
  readiness: Readiness
  /** The company's usual adapter, or null while none is ready. */
  usual(): AdapterSettings | null
  /** Null until it is known to be ready. The chairman is told once of one that is not. */
  ready(adapter: AdapterName, model: string | null): AdapterSettings | null
  /** The model that an agent of this rank gets from settings that are ready. */
  modelFor(settings: AdapterSettings, rank: Rank): string | null
  /** It has been looked at, and was not ready. */
  isUnready(adapter: AdapterName, model: string | null): boolean
  /** The one that a call last found not ready, if that was a moment ago. */
  hold(): Hold | null
  /** Who pays for each adapter that is in use. */
  billings(): Billing[]
  /** A call has heard how much of the adapter's subscription is used. */
  notePlan(adapter: string, windows: PlanWindow[]): void
  close(): Promise<void>
}

interface Named {
  candidate: AdapterSettings
  found: AdapterSettings | null
  probedAt: number
  /** A call waits for it. */
  wanted: boolean
  /** Names the one notice that it is not ready. */
  notice?: string
}

export async function openProvider(config: Config, database: Sql, log: Logger): Promise<Provider> {
  let usual: AdapterSettings | null = null
  const named = new Map<string, Named>()
  let latest: { entry: Named; hold: Hold } | null = null
  const billings = new Map<string, Billing>()
  const plans = new Map<string, PlanWindow[]>()
  const loaded = new Map<string, Adapter>()

  async function findUsual(): Promise<Readiness> {
    const { readiness, settings, billing } = await chooseAdapter(config.adapters)
    const advice = readiness.ready ? null : readiness.advice
    await saveReadiness(database, { adapter: settings?.name ?? null, advice, slots: config.slots })
    if (billing) billings.set(billing.adapter, billing)
    if (settings) loaded.set(settings.name, await loadAdapter(settings.name))
    usual = settings
    return readiness
  }

  const isDue = (entry: Named): boolean => !entry.found && Date.now() - entry.probedAt >= PROBE_MS

  async function findNamed(entry: Named): Promise<void> {
    Object.assign(entry, { wanted: false, probedAt: Date.now() })
    const { readiness, settings: found, billing } = await probeAdapter(entry.candidate)
    if (billing) billings.set(billing.adapter, billing)
    loaded.set(found.name, await loadAdapter(found.name))
    if (readiness.ready) return void (entry.found = found)
    const notice = { cause: 'unready', provider: found.name, detail: readiness.advice } as const
    latest = { entry, hold: notice }
    await tellChairman(database, notice, (entry.notice ??= randomUUID()))
  }

  const readiness = await findUsual()
  for (const billing of await otherBillings(config, [...billings.keys()]))
    billings.set(billing.adapter, billing)
  // What a plan had used before a restart stands until the next call, unless the payer has changed.
  for (const { adapter, payer, name, windows } of await storedBilling(database, identityOf(config).name)) {
    const now = billings.get(adapter)
    if (windows && now?.payer === payer && now.name === name) plans.set(adapter, windows)
  }
  const probing = repeat(
    PROBE_MS,
    async () => {
      const found = usual ? null : await findUsual()
      if (found?.ready) log.info(`Agents are ready: ${found.description}`)
      await Promise.all([...named.values()].filter((entry) => entry.wanted && isDue(entry)).map(findNamed))
    },
    warning(log, 'Could not look for an adapter'),
  )

  return {
    readiness,
    usual: () => usual,
    ready(adapter, model) {
      if (usual?.name === adapter && usual.model === model) return usual
      const key = `${adapter} ${model}`
      const candidate = { ...config.allAdapters[adapter], model }
      const entry = named.get(key) ?? { candidate, found: null, probedAt: 0, wanted: false }
      named.set(key, entry)
      if (!entry.wanted && isDue(entry)) {
        entry.wanted = true
        probing.request()
      }
      return entry.found
    },
    modelFor: (settings, rank) => loaded.get(settings.name)?.modelFor(settings, rank) ?? null,
    isUnready: (adapter, model) => named.get(`${adapter} ${model}`)?.notice !== undefined,
    hold: () =>
      latest && !latest.entry.found && Date.now() - latest.entry.probedAt < 2 * PROBE_MS ? latest.hold : null,
    billings: () =>
      [...billings.values()].map((billing) => ({
        ...billing,
        windows: plans
          .get(billing.adapter)
          ?.filter(({ resetsAt }) => !resetsAt || Date.parse(resetsAt) > Date.now()),
      })),
    notePlan: (adapter, windows) => void plans.set(adapter, mergeWindows(plans.get(adapter) ?? [], windows)),
    close: () => probing.close(),
  }
}
