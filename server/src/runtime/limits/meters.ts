// The counters on disk that runners hold calls to, so that a budget holds with the server down.
import { andonLine } from '../../domain/runs/budget.ts'
import type { Chain } from '../../domain/office/office.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { CallLimits } from '../../runner/contract.ts'

export const runMeter = (run: number): string => `run-${run}`

/** Calls of one chain of mail that run side by side see each other's spending in it. */
export const chainMeter = (chain: string): string => `chain-${chain}`

export const startOfToday = (): Date => new Date(new Date().setHours(0, 0, 0, 0))

/** The whole company's tokens for one local day. */
export function dayMeter(): string {
  const now = new Date()
  return `day-${new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)}`
}

/** The part of the day's meter that other hosts have spent. */
export const othersMeter = (): string => `${dayMeter()}-others`

export function metersFor(
  run: Run | null,
  chain: Chain | null,
  dailyTokens: number | null,
): CallLimits['meters'] {
  const meters: CallLimits['meters'] = []
  if (run) meters.push({ name: runMeter(run.id), limit: andonLine(run.budget), cut: 'budget' })
  if (chain) meters.push({ name: chainMeter(chain.chain), limit: chain.budget_tokens, cut: 'budget' })
  // It is kept without a cap too, so that one set at noon knows of the morning.
  return [...meters, { name: dayMeter(), limit: dailyTokens ?? Number.MAX_SAFE_INTEGER, cut: 'cap' }]
}
