// Which adapter the company runs on. While none is ready, calls wait and it is looked for again.
import { EventEmitter, once } from 'node:events'
import type { Logger } from 'pino'
import type { AdapterSettings, Readiness } from '../adapters/contract.ts'
import { loadAdapter } from '../adapters/registry.ts'
import { coalesce } from '../coalesce.ts'
import type { Config } from '../config.ts'
import { saveReadiness } from '../store/company.ts'
import type { Sql } from '../store/database.ts'

const PROBE_MS = 5000

export interface Provider {
  /** As it was found at the start. */
  readiness: Readiness
  /** The adapter to call now, or null while calls must wait. */
  current(): AdapterSettings | null
  whenOpen(signal: AbortSignal): Promise<AdapterSettings>
  close(): Promise<void>
}

export async function openProvider(config: Config, database: Sql, log: Logger): Promise<Provider> {
  const changes = new EventEmitter().setMaxListeners(0)
  let settings: AdapterSettings | null = null

  async function probe(): Promise<Readiness> {
    const advice: string[] = []
    for (const candidate of config.adapters) {
      const readiness = await (await loadAdapter(candidate.name)).probe(candidate)
      if (!readiness.ready) {
        advice.push(readiness.advice)
        continue
      }
      await saveReadiness(database, { adapter: candidate.name, advice: null, slots: config.slots })
      settings = candidate
      changes.emit('open')
      return readiness
    }
    await saveReadiness(database, { adapter: null, advice: advice.join('\n'), slots: config.slots })
    return { ready: false, advice: advice.join('\n') }
  }

  const readiness = await probe()
  const probing = coalesce(
    async () => {
      const found = settings ? null : await probe()
      if (found?.ready) log.info(`Agents are ready: ${found.description}`)
    },
    (error) => log.warn({ err: error }, 'Could not look for an agent CLI'),
  )
  const timer = setInterval(probing.request, PROBE_MS)

  return {
    readiness,
    current: () => settings,
    async whenOpen(signal) {
      while (!settings) await once(changes, 'open', { signal })
      return settings
    },
    close() {
      clearInterval(timer)
      return probing.close()
    },
  }
}
