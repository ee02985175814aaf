// From what was measured to a month on Supabase's free plan.
import { figure } from '../../../server/src/domain/text/numbers.ts'
import { LOG_BYTES } from '../../../server/src/runtime/upkeep/retention.ts'
import type { Figure } from '../suite.ts'

const FREE = { messages: 2e6, egress: 5e9, size: 500e6 }
const DAYS = 30
const ORDERS = 20 * DAYS
/** Scripted calls end at once. A real order's are taken to add up to this. */
const CALL_MINUTES_AN_ORDER = 60
const WATCHED_MINUTES_A_DAY = 240

export interface Use {
  messages: number
  /** Bytes sent to the server, and to the page. */
  toServer: number
  toPage: number
  /** Bytes of the database. */
  size: number
}

export interface Measured {
  idleDay: Use
  order: Use
  callMinute: Use
  /** What an open log of that call adds. */
  watchMinute: Use
  /** The database before the measured orders, and what retention leaves of one. */
  baseSize: number
  keptSize: number
}

export function mapUse(value: (name: keyof Use) => number): Use {
  return {
    messages: value('messages'),
    toServer: value('toServer'),
    toPage: value('toPage'),
    size: value('size'),
  }
}

function bytes(count: number): string {
  const [unit, name] = count >= 1e9 ? [1e9, 'GB'] : count >= 1e6 ? [1e6, 'MB'] : [1e3, 'kB']
  return `${Number((count / unit).toPrecision(3))} ${name}`
}

export function describeUse(name: string, { messages, toServer, toPage, size }: Use): string[] {
  return [name, figure(Math.round(messages)), bytes(toServer), bytes(toPage), bytes(size)]
}

export function projectMonth({
  idleDay,
  order,
  callMinute,
  watchMinute,
  baseSize,
  keptSize,
}: Measured): Figure[] {
  const month = mapUse(
    (name) =>
      DAYS * (idleDay[name] + WATCHED_MINUTES_A_DAY * watchMinute[name]) +
      ORDERS * (order[name] + CALL_MINUTES_AN_ORDER * callMinute[name]),
  )
  const egress = month.toServer + month.toPage
  const size = baseSize + month.size + LOG_BYTES.hosted
  const afterYear = size + 11 * (ORDERS * keptSize + DAYS * idleDay.size)
  const within = (name: string, used: number, limit: number, show = bytes): Figure => ({
    name,
    measured: `${show(Math.round(used))} (${Math.round((100 * used) / limit)}%)`,
    target: `under ${show(limit)}`,
    met: used < limit,
  })
  return [
    within('Realtime messages a month', month.messages, FREE.messages, figure),
    within('Egress a month', egress, FREE.egress),
    within('Database after a month', size, FREE.size),
    within(`Database after a year, keeping ${bytes(keptSize)} of an old order`, afterYear, FREE.size),
  ]
}
