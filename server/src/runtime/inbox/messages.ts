// Turns a message from the chairman into a new run, or into an event for an existing one.
import { z } from 'zod'
import {
  DecisionPayload,
  ForgetPayload,
  OrderPayload,
  RememberPayload,
  Verdict,
} from '../../domain/company/messages.ts'
import type { MessageRow } from '../../domain/company/rows.ts'
import { nearest } from '../../domain/names.ts'
import { MailPayload } from '../../domain/office/office.ts'
import { Problem } from '../../domain/problem.ts'
import { ChangeAction, ChangePayload, type ChangeRow } from '../../domain/projects/change.ts'
import { PrPayload } from '../../domain/projects/pull-request.ts'
import type { Answered } from '../../domain/runs/answer.ts'
import { PreviewControl } from '../../domain/projects/preview.ts'
import { ProjectAdd, ProjectSet } from '../../domain/projects/requests.ts'
import type { Happening } from '../../pipeline/core/events.ts'
import { hearsReplies, takesReplies } from '../../pipeline/requests/chairman.ts'
import { isOver } from '../../pipeline/stored/rows.ts'
import type { Staff } from '../../staff/staff.ts'
import { exchangesOf } from '../../store/answers.ts'
import type { Sql, Transaction } from '../../store/database.ts'
import { retryOnAllHosts } from '../../store/hosts.ts'
import type { JobQueue } from '../../store/jobs.ts'
import { assignMessage, findMessage, postIdOf } from '../../store/messages.ts'
import { projectById, projectByName } from '../../store/projects.ts'
import { loadRun } from '../../store/run-states.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { recallChange } from '../changes/earlier.ts'
import { takeRequest } from '../changes/requests.ts'
import type { Core } from '../context.ts'
import type { ProviderWaits } from '../limits/provider-waits.ts'
import { takePreviewControl } from '../previews/request.ts'
import { forget, remember } from '../projects/decisions.ts'
import { knownProject } from '../projects/project.ts'
import type { Runs } from '../runs/transition.ts'
import { forgetDecidedPermission, takePermissionDecision } from './permissions.ts'
import { addProject, setProject } from './projects.ts'
import { takePrRequest } from './pull-requests.ts'
import { changeRepliedTo, changeToRework, runRevising } from './revisions.ts'

const ForgetPermission = z.object({ permission: z.int() })
const RunControl = z.enum(['pause', 'resume', 'cancel'])

export interface MessageParts {
  core: Core
  queue: JobQueue
  runs: Runs
  staff: Staff
  workspace: Workspace
  providerWaits: ProviderWaits
  takeMail: (sql: Transaction, message: MessageRow, payload: MailPayload) => Promise<void>
}

export function actOn(parts: MessageParts, sql: Transaction, message: MessageRow): Promise<void> {
  if (message.msg_type === 'decision') return takeDecision(parts, sql, message)
  if (message.msg_type === 'control' && message.content === 'project_add')
    return addProject(parts, sql, message, parsePayload(ProjectAdd, message))
  if (message.msg_type === 'control' && message.content === 'project_set')
    return setProject(parts, sql, message, parsePayload(ProjectSet, message))
  if (message.msg_type === 'control') return takeControl(parts, sql, message)
  if (message.msg_type === 'mail') return parts.takeMail(sql, message, parsePayload(MailPayload, message))
  return takeOrder(parts, sql, message)
}

async function takeOrder(
  { runs, staff }: MessageParts,
  sql: Transaction,
  message: MessageRow,
): Promise<void> {
  const to = addressee(staff, message.agent_id)
  const payload = parsePayload(OrderPayload, message)
  const order = {
    text: message.content,
    budget: payload.budget_tokens ?? null,
    to,
    wantsChange: payload.wants === 'change',
  }
  const quoted = payload.quoted ?? []
  const startAbout = async (
    change: ChangeRow,
    route: 'direct' | null,
    answered: Answered[] = [],
  ): Promise<void> => {
    const about = { project: await nameOf(sql, change.project_id), route, revises: change.run_id }
    await runs.start(
      sql,
      message.id,
      { ...order, ...about },
      { earlier: await recallChange(sql, change), answered, quoted },
    )
  }
  if (typeof payload.revises === 'number')
    return startAbout(await changeToRework(sql, payload.revises, payload), 'direct')

  const runId = (await findMessage(sql, message.parent_id))?.run_id ?? message.run_id
  const repliedTo = runId === null ? null : (await loadRun(sql, runId, { lock: true })).context
  // Comments on lines ask for a change, which a run at its outward action can no longer make.
  const isOpen = repliedTo !== null && (message.payload.review ? takesReplies : hearsReplies)(repliedTo)
  const change = repliedTo && !isOpen ? await changeRepliedTo(sql, repliedTo, payload) : undefined
  const live = isOpen ? repliedTo : await runRevising(sql, change)
  if (live) {
    await assignMessage(sql, message.id, live.id)
    return tell(runs, sql, live.id, message, {
      type: 'replied',
      text: message.content,
      budget: payload.budget_tokens ?? undefined,
    })
  }
  // A reply to a run that has reached its verdict is a new order in the same project.
  const answered = await exchangesOf(sql, repliedTo)
  if (change) return startAbout(change, null, answered)
  const project = payload.project?.trim()
    ? (await knownProject(sql, payload.project)).name
    : await nameOf(sql, repliedTo?.project?.id)
  await runs.start(
    sql,
    message.id,
    {
      ...order,
      project,
      route: payload.staffing ? 'staffing' : payload.route,
      staffing: payload.staffing,
    },
    { answered, quoted },
  )
}

async function takeDecision(
  { core, runs }: MessageParts,
  sql: Transaction,
  message: MessageRow,
): Promise<void> {
  const asking = await findMessage(sql, message.parent_id)
  const verdict = Verdict.parse(message.content)
  if (asking?.payload.kind === 'permission') return takePermissionDecision(core, sql, asking.id, verdict)
  const request = postIdOf(asking?.key ?? null)
  if (request === null || message.run_id === null) {
    throw new Problem(`Request ${message.parent_id} belongs to no run, so the decision changes nothing.`)
  }
  const { note, budget_tokens, files } = parsePayload(DecisionPayload, message)
  const decided = {
    verdict,
    request,
    note: note ?? null,
    budget: budget_tokens ?? null,
    files: files ?? undefined,
  }
  await tell(runs, sql, message.run_id, message, { type: 'decided', ...decided })
}

async function takeControl(
  { core, queue, runs, providerWaits }: MessageParts,
  sql: Transaction,
  message: MessageRow,
): Promise<void> {
  if (message.content === 'retry') return retryNow(core, sql, providerWaits)
  // The database has taken the order out of the inbox already.
  if (message.content === 'withdraw') return
  if (message.content === 'forget' && 'permission' in message.payload)
    return forgetDecidedPermission(core, sql, parsePayload(ForgetPermission, message).permission)
  if (message.content === 'forget') return forget(sql, parsePayload(ForgetPayload, message).id)
  if (message.content === 'remember') {
    const { project: wanted, text } = parsePayload(RememberPayload, message)
    const project =
      typeof wanted === 'number' ? await projectById(sql, wanted) : await projectByName(sql, wanted)
    if (!project) throw new Problem(`There is no project "${wanted}". "echelon project list" names them.`)
    return remember(sql, { project: project.id, text })
  }
  if (PreviewControl.safeParse(message.content).success) return takePreviewControl(core, sql, message)
  if (message.content === 'pr') {
    parsePayload(PrPayload, message)
    return takePrRequest(core, sql, message)
  }
  const action = ChangeAction.safeParse(message.content).data
  if (action) {
    const { revision, with: others } = parsePayload(ChangePayload, message)
    return takeRequest({ core, queue }, sql, message, action, [
      { run_id: message.run_id ?? 0, revision },
      ...others,
    ])
  }
  const type = RunControl.parse(message.content)
  const stored = await loadRun(sql, message.run_id ?? 0, { lock: true })
  if (isOver(stored)) throw new Problem(`Run ${message.run_id} has ended, so there is nothing to ${type}.`)
  if (type === 'resume') await retryNow(core, sql, providerWaits)
  await tell(runs, sql, stored.context.id, message, { type })
}

/** Ends the waits for providers, on every host. */
export async function retryNow({ host }: Core, sql: Sql, providerWaits: ProviderWaits): Promise<void> {
  providerWaits.retryNow()
  if (host.hasPeers) await retryOnAllHosts(sql)
}

function tell(
  runs: Runs,
  sql: Transaction,
  run: number,
  { id }: MessageRow,
  event: Happening,
): Promise<void> {
  return runs.apply(sql, { run, key: `message ${id}` }, event)
}

function addressee(staff: Staff, wanted: string): string {
  const ids = staff.list().map(({ id }) => id)
  const found = staff.find(wanted.trim())?.id
  if (found && ids.includes(found)) return found
  throw new Problem(
    `There is no agent "${wanted}". Send the order to "ceo". The nearest names are ${nearest(wanted, ids, 3).join(', ')}.`,
  )
}

async function nameOf(sql: Transaction, project: number | undefined): Promise<string | null> {
  return project === undefined ? null : ((await projectById(sql, project))?.name ?? null)
}

function parsePayload<Payload>(schema: z.ZodType<Payload>, { payload }: MessageRow): Payload {
  const parsed = schema.safeParse(payload)
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map(({ path, message }) => `payload.${path.join('.')}: ${message}`)
  throw new Problem(`The message cannot be used. ${faults.join('; ')}. Correct it and send it again.`)
}
