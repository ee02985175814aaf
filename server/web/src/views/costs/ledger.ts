import { type CfoReport, cfoReport, peerRoutes, RECENT_RUNS } from '../../../../src/domain/company/cfo.ts'
import type { CostRow, RunRow } from '../../../../src/domain/company/rows.ts'
import { sumOfCall } from '../../../../src/domain/shown/figures.ts'
import { db } from '../../data/client.ts'
import { type LedgerCall, recentCalls, runningCalls, runs } from '../../data/live.ts'
import { readRows } from '../../data/pages.ts'
import { lastDays } from './sums.ts'

export type Spender = Pick<RunRow, 'id' | 'title' | 'project_id' | 'route' | 'status' | 'tokens'>

export interface Ledger {
  days: Date[]
  /** The hours before `since`, in which every call has ended. */
  settled: CostRow[]
  since: string
  spenders: Spender[]
}

const SPENDER = 'id, title, project_id, route, status, tokens'
const CALL = 'id, run_id, agent_id, started_at, tokens, cost_usd, estimated'
const ENDED = ['done', 'unverified', 'failed', 'cancelled']

export async function readCfoReport(run: Spender, signal: AbortSignal): Promise<CfoReport> {
  const earlier = await readRows<{ id: number }>(
    () =>
      db
        .from('runs')
        .select('id')
        .in('status', ENDED)
        .gt('tokens', 0)
        .eq('project_id', run.project_id)
        .lt('id', run.id)
        .in('route', peerRoutes(run.route))
        .order('id', { ascending: false }),
    signal,
    run.route === null ? 0 : RECENT_RUNS,
  )
  const ids = [run, ...earlier].map(({ id }) => id)
  const entries = await readRows<CostRow>(
    () => db.from('costs').select().in('run_id', ids).order('hour').order('run_id').order('agent_id'),
    signal,
  )
  return cfoReport(run.id, entries)
}

/**
 * Reads the ledger once. The hours in which a call may still change are read as single calls, which Realtime then
 * keeps current, so that following a live run costs no further read.
 */
export async function readLedger(period: number, signal: AbortSignal): Promise<Ledger> {
  const days = lastDays(period)
  const start = days[0]?.toISOString() ?? ''
  const oldestOpen = Date.parse(runningCalls.value[0]?.started_at ?? '') || Infinity
  const read = await readRows<CostRow>(
    () =>
      db
        .from('costs')
        .select()
        .gte('hour', start)
        .order('hour')
        .order('run_id')
        .order('agent_id')
        .order('project_id'),
    signal,
  )
  const since = read.findLast(({ hour }) => Date.parse(hour) <= oldestOpen)?.hour ?? start
  const settled = read.filter(({ hour }) => Date.parse(hour) < Date.parse(since))
  const oldest = read.reduce((least, { run_id }) => Math.min(least, run_id ?? least), Number.MAX_SAFE_INTEGER)
  const [spenders] = await Promise.all([
    readRows<Spender>(() => db.from('runs').select(SPENDER).gte('id', oldest).order('id'), signal),
    recentCalls.load(
      () =>
        readRows<LedgerCall>(
          () => db.from('calls').select(CALL).gte('started_at', since).order('started_at').order('id'),
          signal,
        ),
      () => true,
    ),
  ])
  return { days, settled, since, spenders }
}

export function rowsNow({ settled, since }: Ledger): CostRow[] {
  const recent = recentCalls.rows.value.filter(
    ({ started_at }) => Date.parse(started_at) >= Date.parse(since),
  )
  return [
    ...settled,
    ...recent.map((call) => ({
      hour: call.started_at,
      run_id: call.run_id,
      agent_id: call.agent_id,
      ...sumOfCall(call),
    })),
  ]
}

/** By id, oldest first. */
export function spendersNow({ spenders }: Ledger, rows: CostRow[]): Map<number, Spender> {
  const inPeriod = new Set(rows.map(({ run_id }) => run_id))
  const all = [...spenders, ...runs.value.toReversed()].filter(({ id }) => inPeriod.has(id))
  return new Map(all.map((run) => [run.id, run]))
}

/** The projects in scale or stable, whose runs the CFO reports on. */
export async function readGrownProjects(signal: AbortSignal): Promise<number[]> {
  const rows = await readRows<{ id: number }>(
    () => db.from('projects').select('id').neq('phase', 'mvp').order('id'),
    signal,
  )
  return rows.map(({ id }) => id)
}
