// When a call meets a provider's limit, every call to that provider waits, and none of it counts as an error.
import type { Failure } from '../../adapters/contract.ts'
import type { Billing } from '../../domain/company/billing.ts'
import type { Hold, ProviderHold } from '../../domain/company/notices.ts'
import { tellChairman } from '../../store/company.ts'
import { deleteWait, listWaits, saveWait } from '../../store/provider-waits.ts'
import type { Core } from '../context.ts'
import { openOverages, type Overages } from './overage.ts'

/** Unless the provider names a time, the wait doubles from `first` to `longest`. The chairman is told at `tellAt`. */
const WAITS = {
  rate_limit: { firstMs: 15_000, longestMs: 600_000, tellAt: 6 },
  overloaded: { firstMs: 2000, longestMs: 300_000, tellAt: 6 },
  auth: { firstMs: 15_000, longestMs: 600_000, tellAt: 1 },
}

/** A weekly plan limit is the longest there is. */
const LONGEST_STATED_MS = 8 * 86_400_000
const WORTH_TELLING_MS = 1_800_000

export type Trouble = Failure & { reason: keyof typeof WAITS }

export function isTrouble(failure: { reason: string }): failure is Trouble {
  return failure.reason in WAITS
}

/** A plan's limit, during which a fallback takes over. */
export type Limit = Extract<Hold, { cause: 'rate_limit' | 'overage' }>

export const isLimit = (hold: Hold): hold is Limit => hold.cause === 'rate_limit' || hold.cause === 'overage'

export interface ProviderWaits {
  overages: Overages
  /** Null unless the provider's calls must wait. */
  holdOn(provider: string): ProviderHold | null
  holds(): ProviderHold[]
  /** True the first time in a spell of trouble, so that the chairman hears of a stand-in once. */
  isNewStandIn(provider: string, standIn: string): boolean
  /** A call has met trouble, so the provider's calls wait. */
  noteTrouble(provider: string, trouble: Trouble): Promise<void>
  hasTrouble(): boolean
  /** A call has worked, so the next trouble starts from the shortest wait. */
  noteSuccess(provider: string): Promise<void>
  /** The chairman says to try now. That does not allow spending credits. */
  retryNow(): void
}

export async function openProviderWaits(
  { database, host, log }: Core,
  billings: Billing[],
): Promise<ProviderWaits> {
  const overages = await openOverages(database, host.name, billings)
  const stored = (await listWaits(database, host.name)).filter(({ hold }) => hold.cause !== 'overage')
  const waits = new Map(stored.map((wait) => [wait.provider, wait]))
  const standIns = new Map<string, string>()
  const endWaits = (wanted: (hold: ProviderHold) => boolean): void => {
    for (const { hold } of waits.values()) if (wanted(hold)) hold.until = new Date().toISOString()
  }
  // A restart may have brought a new key. It does not end a limit.
  endWaits(({ cause }) => cause !== 'rate_limit')

  function holdOn(provider: string): ProviderHold | null {
    const hold = waits.get(provider)?.hold
    return hold && Date.parse(hold.until) > Date.now() ? hold : null
  }

  return {
    overages,
    holdOn: (provider) => overages.holdOn(provider) ?? holdOn(provider),
    holds: () => [...overages.holds(), ...[...waits.keys()].flatMap((provider) => holdOn(provider) ?? [])],
    isNewStandIn: (provider, standIn) =>
      standIns.get(provider) !== standIn && !!standIns.set(provider, standIn),
    async noteTrouble(provider, { reason: cause, message: detail, retryAt = 0 }) {
      const [before, now] = [waits.get(provider), Date.now()]
      // Calls that were in flight together meet the same trouble together.
      const current = holdOn(provider)
      if (current && retryAt <= Date.parse(current.until)) return

      const { firstMs, longestMs, tellAt } = WAITS[cause]
      const strikes = before?.hold.cause === cause ? before.strikes + Number(!current) : 1
      const backoff = (first: number): number => Math.min(first * 2 ** (strikes - 1), longestMs)
      // A stated time is kept to, but one that is always "now" must not become a storm of retries.
      const waitMs = retryAt
        ? Math.max(Math.min(retryAt - now, LONGEST_STATED_MS), backoff(250))
        : backoff(firstMs)
      const hold: ProviderHold = { cause, provider, detail, until: new Date(now + waitMs).toISOString() }
      waits.set(provider, { provider, hold, strikes })
      log.warn(hold, 'Calls wait for the provider')
      await database
        .transaction(async (sql) => {
          await saveWait(sql, host.name, { provider, hold, strikes })
          if (!current && (strikes === tellAt || waitMs > WORTH_TELLING_MS)) await tellChairman(sql, hold)
        })
        .catch((error: unknown) => {
          // The job comes back with the same trouble, which must then count as news.
          if (before) waits.set(provider, before)
          else waits.delete(provider)
          throw error
        })
    },
    hasTrouble: () => waits.size > 0,
    async noteSuccess(provider) {
      if (holdOn(provider) || !waits.delete(provider)) return
      standIns.delete(provider)
      await deleteWait(database, host.name, provider)
    },
    retryNow: () => endWaits(() => true),
  }
}
