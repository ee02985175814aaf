// The folder in which a session reads its mail.
import { rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { MailRow } from '../domain/office.ts'
import { isLong, type MailBriefing } from '../prompts/mail.ts'
import type { Runtime } from '../runtime/context.ts'
import { recall } from '../runtime/memory.ts'
import { jobWorktree, openScratch } from '../runtime/places.ts'
import { standingDecisions } from '../store/decisions.ts'
import { projectById } from '../store/projects.ts'
import type { Delivery } from './delivery-orders.ts'

/** The parent's folder, or a checkout of the chain's project, or an empty folder. */
export async function openRoom(
  runtime: Runtime,
  { id, session, mail }: Delivery,
): Promise<{ cwd: string; project: MailBriefing['project'] }> {
  const { database, workspace } = runtime
  const row = mail[0].project_id === null ? undefined : await projectById(database, mail[0].project_id)
  const inherited = session.rights?.room?.path
  if (!row) return { cwd: inherited ?? (await openScratch(runtime, id)), project: null }
  const repository = workspace.open(row)
  const { base } = await repository.openRun()
  const [memory, standing] = await Promise.all([
    recall(runtime, row, base),
    standingDecisions(database, row.id),
  ])
  const cwd = inherited ?? (await repository.openWorktree(jobWorktree(id), { base })).path
  return { cwd, project: { name: row.name, memory, standing } }
}

export async function closeRoom(
  { config, database, workspace }: Runtime,
  { id, mail }: Delivery,
): Promise<void> {
  const row = mail[0].project_id === null ? undefined : await projectById(database, mail[0].project_id)
  if (row) await workspace.open(row).removeWorktree(jobWorktree(id))
  await rm(path.join(config.home.scratch, id), { recursive: true, force: true })
}

/** Long mail is read from a file. */
export async function layOut(mail: MailRow, cwd: string): Promise<MailBriefing['mail'][0]> {
  if (!isLong(mail)) return mail
  const file = path.join(cwd, `echelon-mail-${mail.id}.md`)
  // A repository could hold a link of this name.
  await rm(file, { force: true })
  await writeFile(file, mail.text, { flag: 'wx' })
  return { ...mail, path: file }
}
