import type { CostRow, RunRow } from '../../../../src/domain/rows.ts'
import { db } from '../../data/client.ts'
import { readRows } from '../parts/read.ts'
import { lastDays } from './sums.ts'

export interface Ledger {
  days: Date[]
  rows: CostRow[]
  titles: Map<number, string>
}

export async function readLedger(period: number, signal: AbortSignal): Promise<Ledger> {
  const days = lastDays(period)
  const read = await readRows<CostRow>(
    () =>
      db
        .from('costs')
        .select()
        .gte('hour', days[0]?.toISOString())
        .order('hour')
        .order('run_id')
        .order('agent_id'),
    signal,
  )
  // A call that starts between two requests can push a row onto the next page as well.
  const rows = [...new Map(read.map((row) => [`${row.hour} ${row.run_id} ${row.agent_id}`, row])).values()]
  const oldest = rows.reduce((least, { run_id }) => Math.min(least, run_id ?? least), Number.MAX_SAFE_INTEGER)
  const runs = await readRows<Pick<RunRow, 'id' | 'title'>>(
    () => db.from('runs').select('id, title').gte('id', oldest).order('id'),
    signal,
  )
  return { days, rows, titles: new Map(runs.map(({ id, title }) => [id, title])) }
}
