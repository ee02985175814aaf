// The whole company's tokens for one local day. Runners count them on disk, so the cap holds with the server down.
import type { Hold } from '../domain/notices.ts'
import type { CallLimits } from '../runner/contract.ts'
import type { Runtime } from './context.ts'

export function dayMeter(): string {
  return `day-${new Date().toLocaleDateString('sv')}`
}

/** The part of the day's meter that other hosts have spent. */
export const othersMeter = (): string => `${dayMeter()}-others`

/** It is kept without a cap too, so that one set at noon knows of the morning. */
export function dayLimit({ config }: Runtime): CallLimits['meters'][number] {
  return { name: dayMeter(), limit: config.dailyTokens ?? Number.MAX_SAFE_INTEGER, cut: 'cap' }
}

export function capHold({ config: { dailyTokens: tokens }, runners }: Runtime): Hold | null {
  if (tokens === null || runners.readMeter(dayMeter()) < tokens) return null
  return { cause: 'daily_cap', tokens, until: new Date(new Date().setHours(24, 0, 0, 0)).toISOString() }
}
