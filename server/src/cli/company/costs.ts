import type { SupabaseClient } from '@supabase/supabase-js'
import { type CfoReport, cfoReport, peerRoutes, RECENT_RUNS } from '../../domain/company/cfo.ts'
import { CostRow, RunRow } from '../../domain/company/rows.ts'
import { EndStatus } from '../../domain/runs/run.ts'
import { allRows, firstRow, rows } from './query.ts'

/** The latest run that has ended and spent anything. */
export function readLatestSpender(db: SupabaseClient, project: number | undefined): Promise<RunRow | null> {
  const spenders = db.from('runs').select().in('status', EndStatus.options).gt('tokens', 0)
  const own = project ? spenders.eq('project_id', project) : spenders
  return firstRow(RunRow, own.order('id', { ascending: false }).limit(1))
}

export async function readCfoReport(db: SupabaseClient, run: RunRow): Promise<CfoReport> {
  const peers = db
    .from('runs')
    .select()
    .in('status', EndStatus.options)
    .gt('tokens', 0)
    .lt('id', run.id)
    .in('route', peerRoutes(run.route))
    .filter('project_id', run.project_id === null ? 'is' : 'eq', run.project_id)
    .order('id', { ascending: false })
  const earlier = run.route === null ? [] : await rows(RunRow, peers.limit(RECENT_RUNS))
  const ids = [run, ...earlier].map(({ id }) => id)
  return cfoReport(run.id, await readEntries(db, 'run_id', ids))
}

/** Everything that the company, or one project, has spent. */
export function readLedger(db: SupabaseClient, project: number | undefined): Promise<CostRow[]> {
  return readEntries(db, 'project_id', project ? [project] : null)
}

function readEntries(
  db: SupabaseClient,
  column: 'run_id' | 'project_id',
  ids: number[] | null,
): Promise<CostRow[]> {
  return allRows(CostRow, () => {
    const all = db.from('costs').select().order('hour').order('run_id').order('agent_id').order('project_id')
    return ids ? all.in(column, ids) : all
  })
}
