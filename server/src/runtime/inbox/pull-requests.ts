// Passes the control `pr` on to the host that has the change's project.
import type { MessageRow } from '../../domain/company/rows.ts'
import { changeOfRun } from '../../store/changes.ts'
import type { Transaction } from '../../store/database.ts'
import { nudgeHosts } from '../../store/hosts.ts'
import { insertPrRequest } from '../../store/pull-requests.ts'
import { Refusal } from '../changes/refusal.ts'
import type { Core } from '../context.ts'

export async function takePrRequest(
  { host, signals }: Core,
  sql: Transaction,
  message: MessageRow,
): Promise<void> {
  const run = message.run_id ?? 0
  const change = await changeOfRun(sql, run)
  if (!change) throw new Refusal((say) => say.noChange(run))
  await insertPrRequest(sql, message.id, change.project_id)
  if (host.hasPeers) await nudgeHosts(sql)
  sql.afterCommit(() => signals.emit('pr'))
}
