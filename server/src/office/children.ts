// A child's life: it is started with no more than its parent has, reports its result, and can be written to again or stopped.
import { randomBytes } from 'node:crypto'
import type { Agent } from '../domain/agents/agent.ts'
import {
  Chain,
  type ChildRights,
  depthOf,
  type MailRow,
  OFFICE_LIMITS,
  type SessionRow,
} from '../domain/office/office.ts'
import { Problem } from '../domain/problem.ts'
import { taskOfJob } from '../pipeline/core/tasks.ts'
import { earlierMail } from '../prompts/mail.ts'
import { asApproved, chairmansWords } from '../prompts/parts/chairman.ts'
import { paragraphs } from '../prompts/parts/layout.ts'
import { stopJob } from '../runtime/jobs/running.ts'
import type { Staff } from '../staff/staff.ts'
import type { Transaction } from '../store/database.ts'
import { historyOf, mailbox, requestInChain } from '../store/mail.ts'
import { loadRun } from '../store/run-states.ts'
import { endSession, findSession, openChildren, saveSession, stopTree } from '../store/sessions.ts'
import type { CallCaller } from './caller.ts'
import { agentSession, pick } from './directory.ts'
import type { Office } from './office.ts'
import { type Mailer, nextHop } from './post.ts'

interface ChildTask {
  task: string
  agent?: string | undefined
  label?: string | undefined
  context: 'isolated' | 'fork'
  key?: string | undefined
}

/** Returns the mail that carries its task. */
export async function spawnChild(
  { core, staff, mailer }: Office,
  sql: Transaction,
  parent: CallCaller,
  wanted: ChildTask,
): Promise<MailRow> {
  const agent = agentFor(staff, core.config.office.depth, parent, wanted)
  if (parent.folder && wanted.task.length > OFFICE_LIMITS.inlineCharacters) {
    throw new Problem(
      `A task may hold ${OFFICE_LIMITS.inlineCharacters} characters. The child shares your folder, so name files in it.`,
    )
  }
  // A parent that is being stopped must not leave a child behind.
  if ((await findSession(sql, parent.session, { lock: true }))?.state !== 'open')
    throw new Problem('Your session has ended.')

  const mayWrite = parent.folder?.tools === 'write' && agent.rank === 'worker'
  const rights: ChildRights = {
    spawn: parent.spawn.filter((id) => agent.spawn?.includes(id)),
    visibility: parent.visibility === 'self' ? 'self' : 'tree',
    folder:
      parent.folder?.tools === 'write' && !mayWrite ? { ...parent.folder, tools: 'read' } : parent.folder,
    fork:
      wanted.context === 'fork'
        ? { adapter: parent.adapter, conversation: parent.conversation, told: await toldTo(sql, parent) }
        : null,
  }
  const key = `${parent.session}/${randomBytes(4).toString('hex')}`
  const route = { sender: parent.session, recipient: key, key: wanted.key }
  const mail = await mailer.post(sql, {
    ...nextHop(parent.cause),
    ...route,
    kind: 'task',
    text: wanted.task,
  })
  const name = wanted.label?.trim() || key
  if (mail.state === 'waiting')
    await saveSession(sql, { key, kind: 'child', agent_id: agent.id, name, parent: parent.session, rights })
  return mail
}

function agentFor(staff: Staff, mostDepth: number, parent: CallCaller, wanted: ChildTask): Agent {
  if (depthOf(parent.session) >= mostDepth) {
    throw new Problem(`Children may go ${mostDepth} deep (ECHELON_SPAWN_DEPTH). Do this part yourself.`)
  }
  const { key: id } = pick(wanted.agent?.trim() || parent.agent, staff.list().map(agentSession))
  if (id !== parent.agent && !parent.spawn.includes(id)) {
    const allowed = [parent.agent, ...parent.spawn].join(', ')
    throw new Problem(`"${id}" is not on your allow list: ${allowed}. Ask it with sessions_send instead.`)
  }
  if (id !== parent.agent && wanted.context === 'fork') {
    throw new Problem('Only a copy of yourself can have your conversation. Use the context "isolated".')
  }
  return staff.find(id) as Agent
}

/** The call in flight is not in the stored conversation yet. */
async function toldTo(sql: Transaction, { session, cause }: CallCaller): Promise<string> {
  const mail = earlierMail(await historyOf(sql, session, 20))
  if (cause.run_id === null || !session.includes('#')) return mail
  const { context: run } = await loadRun(sql, cause.run_id)
  const task = taskOfJob(run, cause.job)
  return paragraphs(
    chairmansWords(task ? asApproved(run) : run),
    task && `${task.spec.title}\n${task.spec.brief}`,
    mail,
  )
}

/**
 * Ends a child unless other mail or work waits, and announces its result to its parent.
 * If somebody else asked for that result, it returns their mail instead.
 */
export async function finishChild(
  mailer: Mailer,
  sql: Transaction,
  child: SessionRow,
  chain: string,
  state: 'done' | 'failed',
  result: string,
): Promise<MailRow | undefined> {
  const hasMore =
    (await mailbox(sql, child.key, 'waiting', 1)).length > 0 ||
    (state === 'done' && (await openChildren(sql, child.key)).length > 0)
  if (!hasMore) await endSession(sql, child.key, state, result)
  const request = await requestInChain(sql, child.key, chain)
  if (request?.sender !== child.parent) return request
  await mailer.post(sql, {
    ...Chain.parse(request),
    // A result comes back down the same way, so rounds of children add no hops.
    hops: request.hops - 1,
    kind: 'announce',
    sender: child.key,
    source: child.name,
    recipient: child.parent ?? '',
    answers: request.kind === 'message' ? request.id : null,
    text: state === 'done' ? result : `It failed: ${result}`,
  })
  return undefined
}

export type StopParts = Pick<Office, 'core' | 'queue' | 'running'>

/** Resolves once the session and its descendants have stopped, and what they spent on this host is stored. */
export async function stopSession(parts: StopParts, key: string, why: string): Promise<void> {
  const stopped = await stopTree(parts.core.database, key, why)
  if (stopped.length === 0) return
  const stopping = stopped.map((session) => stopCall(parts, session))
  parts.core.signals.emit('mail')
  await Promise.all(stopping)
}

/** Stops the session's call, on whichever host it runs. */
export async function stopCall(
  { core, queue, running }: StopParts,
  { key, host }: Pick<SessionRow, 'key' | 'host'>,
): Promise<void> {
  const job = { owner: 'session', session: key } as const
  const isElsewhere = host !== null && host !== core.host.name
  await Promise.all([
    stopJob(running, job),
    isElsewhere && core.database.transaction((sql) => queue.askToStop(sql, host, [job])),
  ])
}
