// The chairman's `try` and `stop_try`. Any host may read them, so they only write the row that the project's host follows.
import { randomUUID } from 'node:crypto'
import type { MessageRow } from '../../domain/company/rows.ts'
import { Problem } from '../../domain/problem.ts'
import { type ChangeRow, isDropped } from '../../domain/projects/change.ts'
import type { StopReason } from '../../domain/projects/preview.ts'
import { changeOfRun } from '../../store/changes.ts'
import { isHalted } from '../../store/company.ts'
import type { Transaction } from '../../store/database.ts'
import { listHosts, nudgeHosts } from '../../store/hosts.ts'
import { type NewPreview, savePreview, sharePreview, stopPreviews } from '../../store/previews.ts'
import { projectById } from '../../store/projects.ts'
import type { Core } from '../context.ts'

export async function takePreviewControl(core: Core, sql: Transaction, message: MessageRow): Promise<void> {
  const change = await changeOfRun(sql, message.run_id ?? 0)
  if (!change)
    throw new Problem(`Run ${message.run_id} has delivered no change to try. "echelon changes" lists them.`)
  if (message.content === 'try') await request(core, sql, message, change)
  else await stopPreviews(sql, { run_id: change.run_id }, { reason: 'asked' })
  if (core.config.hosted) await nudgeHosts(sql)
  sql.afterCommit(() => core.signals.emit('preview'))
}

async function request(core: Core, sql: Transaction, { id }: MessageRow, change: ChangeRow): Promise<void> {
  const project = await projectById(sql, change.project_id)
  const host = (core.config.hosted && project?.host) || core.host.name
  const command = project?.settings?.run ?? null
  const preview: NewPreview = {
    run_id: change.run_id,
    message_id: id,
    job: `preview-${randomUUID()}`,
    host,
    revision: change.revision,
    command,
    reason: await refusalOf(core, sql, change, host, command),
  }
  if (!preview.reason) {
    if (await sharePreview(sql, preview)) return
    await stopPreviews(sql, { host }, { reason: 'replaced' })
  }
  await savePreview(sql, preview)
}

async function refusalOf(
  core: Core,
  sql: Transaction,
  change: ChangeRow,
  host: string,
  command: string | null,
): Promise<StopReason | null> {
  if (isDropped(change)) return 'discarded'
  if (!command) return 'no_command'
  if (await isHalted(sql)) return 'scram'
  const isThere =
    host === core.host.name || (await listHosts(sql)).some(({ name, online }) => online && name === host)
  return isThere ? null : 'host_away'
}
