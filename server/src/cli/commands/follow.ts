import { reachCompany } from '../company/reach.ts'
import { readRun } from '../company/runs.ts'
import { followOrder } from '../follow/follow-order.ts'
import type { Format } from '../terminal/print.ts'

export async function follow(id: number, format: Format): Promise<void> {
  const db = await reachCompany()
  const run = await readRun(db, id)
  process.exitCode = await followOrder(db, run.message_id, format)
}
