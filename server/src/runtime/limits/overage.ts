// A plan that is used up goes on at API prices if the account has credits. Calls wait for its reset, or for the chairman.
import type { Billing } from '../../domain/company/billing.ts'
import type { Hold } from '../../domain/company/notices.ts'
import { inOrder } from '../../system/in-order.ts'
import type { Database, Transaction } from '../../store/database.ts'
import { deleteWait, listWaits, saveWait } from '../../store/provider-waits.ts'
import { seekPermission, withdrawPermission } from '../../store/permissions.ts'
import { adapterOf } from './provider-names.ts'

type OverageHold = Extract<Hold, { cause: 'overage' }>

/** Calls that meet one limit together may state its reset a little apart. */
const SAME_RESET_MS = 60_000

export interface Overages {
  /** Null unless the provider's calls must wait. */
  holdOn(provider: string): OverageHold | null
  holds(): OverageHold[]
  isAny(): boolean
  /** The ISO time until which the chairman allows the provider's credits to be spent. */
  allowedUntil(provider: string): string | undefined
  /** The same, for any of an adapter's models. */
  anyAllowedUntil(adapter: string): string | undefined
  /** A call has met the limit, which resets at `resetsAt`. */
  note(provider: string, resetsAt: number, run: number | null): Promise<void>
  /** Takes in the chairman's decisions, and closes the requests whose limit has reset. */
  sync(): Promise<void>
}

/** It is stored beside the provider's other trouble, which may come and go meanwhile. */
const keyOf = (provider: string): string => `${provider} overage`

export async function openOverages(database: Database, host: string, billings: Billing[]): Promise<Overages> {
  const limits = new Map<string, { hold: OverageHold; allowed: boolean }>()
  for (const { hold } of await listWaits(database, host))
    if (hold.cause === 'overage') limits.set(hold.provider, { hold, allowed: false })

  const isOver = ({ provider, until }: OverageHold): boolean =>
    Date.parse(until) <= Date.now() ||
    billings.some(({ adapter, payer }) => adapter === adapterOf(provider) && payer === 'key')
  const current = (provider: string, allowed: boolean): OverageHold | null => {
    const limit = limits.get(provider)
    return limit?.allowed === allowed && Date.parse(limit.hold.until) > Date.now() ? limit.hold : null
  }
  const isAllowed = async (sql: Transaction, hold: OverageHold, run: number | null): Promise<boolean> =>
    (await seekPermission(sql, { topic: 'overage', provider: hold.provider, until: hold.until }, run)) ===
    'granted'
  async function remove(sql: Transaction, { provider, until }: OverageHold): Promise<void> {
    await withdrawPermission(sql, { topic: 'overage', provider, until })
    await deleteWait(sql, host, keyOf(provider))
  }

  async function note(provider: string, resetsAt: number, run: number | null): Promise<void> {
    const before = limits.get(provider)?.hold
    const held = current(provider, false)
    const isKnown = held ? resetsAt < Date.parse(held.until) + SAME_RESET_MS : current(provider, true)
    if (isKnown || resetsAt <= Date.now()) return
    const hold: OverageHold = { cause: 'overage', provider, until: new Date(resetsAt).toISOString() }
    const allowed = await database.transaction(async (sql) => {
      if (before) await remove(sql, before)
      await saveWait(sql, host, { provider: keyOf(provider), hold, strikes: 1 })
      return isAllowed(sql, hold, run)
    })
    limits.set(provider, { hold, allowed })
  }

  async function sync(): Promise<void> {
    for (const [provider, limit] of limits) {
      if (isOver(limit.hold)) {
        await database.transaction((sql) => remove(sql, limit.hold))
        limits.delete(provider)
      } else limit.allowed = await database.transaction((sql) => isAllowed(sql, limit.hold, null))
    }
  }

  await sync()
  return {
    holdOn: (provider) => current(provider, false),
    holds: () => [...limits.keys()].flatMap((provider) => current(provider, false) ?? []),
    isAny: () => limits.size > 0,
    allowedUntil: (provider) => current(provider, true)?.until,
    anyAllowedUntil: (adapter) =>
      [...limits.keys()]
        .filter((provider) => adapterOf(provider) === adapter)
        .flatMap((provider) => current(provider, true)?.until ?? [])
        .toSorted()
        .at(-1),
    note: (...facts) => inOrder('overage', () => note(...facts)),
    sync: () => inOrder('overage', sync),
  }
}
