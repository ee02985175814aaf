// What follows from the end of a session's call: its answer goes to whoever asked, or its mail is read again.
import type { MailRow, SessionRow } from '../../domain/office/office.ts'
import type { SessionJob } from '../../domain/runs/job.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import type { JobFailure, Outcome, Spend } from '../../pipeline/core/events.ts'
import type { ScramSwitch } from '../../runtime/limits/scram.ts'
import type { Runs } from '../../runtime/runs/transition.ts'
import { chairmansLanguage, tellChairman } from '../../store/company.ts'
import type { Transaction } from '../../store/database.ts'
import type { QueuedJob } from '../../store/jobs.ts'
import { mailbox, mailOfCall, markMail, requestInChain } from '../../store/mail.ts'
import { insertAlert, insertAgentMessage } from '../../store/messages.ts'
import { projectById } from '../../store/projects.ts'
import { childrenAtWork, findSession, setSessionCall } from '../../store/sessions.ts'
import { finishChild, type StopParts, stopSession } from '../children.ts'
import type { Mailer } from '../post.ts'
import { overBudget } from './call.ts'

const ERRORS_IN_A_ROW = 3
const ALL = 10_000

export interface ResultParts extends StopParts {
  runs: Runs
  scram: ScramSwitch
  mailer: Mailer
}

export async function takeResult(
  parts: ResultParts,
  sql: Transaction,
  { id, session: key }: QueuedJob<SessionJob>,
  outcome: Outcome,
  spend: Spend | null,
): Promise<void> {
  const { core, runs, scram, mailer } = parts
  sql.afterCommit(() => core.signals.emit('mail'))
  const session = await findSession(sql, key, { lock: true })
  if (!session) return
  const stop = (mail: MailRow[]): Promise<void> =>
    markMail(sql, idsOf(mail), { state: 'stopped', answer: session.result })
  if (session.state !== 'open') await stop(await mailbox(sql, key, 'waiting', ALL))
  if (session.call_id !== id) return
  await setSessionCall(sql, key, null)
  const given = await mailOfCall(sql, key, id)
  const [cause] = given
  if (!cause) return

  const { run_id: run, job } = cause
  if (spend && run !== null)
    await runs.apply(sql, { run, key: `call ${id}` }, { type: 'charged', job, spend })
  if (!outcome.ok && outcome.failure.reason === 'forbidden' && run !== null)
    await scram.triggerIn(sql, { cause: 'action', run, detail: outcome.failure.message })

  // With its tools it may have answered some of its mail already, and collected more.
  const mail = given.filter(({ state }) => state === 'delivering')
  const collected = given.filter(({ state, answer }) => state === 'done' && answer === null)
  if (session.state !== 'open') return stop(mail)
  if (!outcome.ok) return takeFailure(parts, sql, session, [...mail, ...collected], outcome.failure)
  const reply = outcome.result as Reply<'mail'>
  const results = collected.filter(({ kind }) => kind === 'announce')
  await takeAnswer(mailer, sql, session, cause, mail.length > 0 ? mail : results, reply.text)
  if (reply.actions.length > 0) await draftActions(runs, sql, session, cause, reply)
}

const idsOf = (mail: MailRow[]): number[] => mail.map(({ id }) => id)

async function takeAnswer(
  mailer: Mailer,
  sql: Transaction,
  session: SessionRow,
  { chain }: MailRow,
  mail: MailRow[],
  answer: string,
): Promise<void> {
  await markMail(sql, idsOf(mail), { state: 'done', answer })
  const last = mail.at(-1)
  const isAtWork = (await childrenAtWork(sql, session.key, chain)).length > 0
  const later = (await mailbox(sql, session.key, 'waiting', ALL)).filter((other) => other.chain === chain)
  if (session.kind === 'child') {
    if (isAtWork || later.length > 0) return
    const request = await finishChild(mailer, sql, session, chain, 'done', answer)
    if (request) await mailer.answer(sql, request, answer)
    return
  }
  if (!last) return
  // Of several rounds of results, only what is said after the last is passed on.
  const hasMore = isAtWork || later.some(({ kind }) => kind === 'announce')
  if (last.kind === 'announce' && hasMore) return
  // What it makes of a colleague's answer or a child's result is for whoever asked it.
  const request = last.kind === 'message' ? undefined : await requestInChain(sql, session.key, chain)
  await mailer.answer(sql, request && request.sender !== last.sender ? request : last, answer, last)
}

async function takeFailure(
  parts: ResultParts,
  sql: Transaction,
  session: SessionRow,
  mail: MailRow[],
  { reason, message }: JobFailure,
): Promise<void> {
  const { core, mailer } = parts
  const [first] = mail
  if (!first) return
  const errors = first.errors + Number(reason !== 'interrupted')
  if (!['problem', 'budget', 'forbidden'].includes(reason) && errors < ERRORS_IN_A_ROW)
    return markMail(sql, idsOf(mail), { state: 'waiting', errors })
  const detail = reason === 'budget' ? overBudget(first) : core.redact(message)
  await markMail(sql, idsOf(mail), { state: 'failed', answer: detail, errors })
  if (session.kind === 'child') {
    const later = (await mailbox(sql, session.key, 'waiting', ALL)).filter(
      ({ chain }) => chain === first.chain,
    )
    await markMail(sql, idsOf(later), { state: 'stopped', answer: detail })
    const request = await finishChild(mailer, sql, session, first.chain, 'failed', detail)
    const orphans = await childrenAtWork(sql, session.key, first.chain)
    sql.afterCommit(() =>
      orphans.forEach((key) => void stopSession(parts, key, 'Its parent failed.').catch(() => {})),
    )
    if (!request) return
  }
  if (first.kind === 'message') await mailer.writeBack(sql, first, `It could not be answered: ${detail}`)
  if (first.message_id !== null && (first.sender === null || first.kind !== 'message')) {
    const content = `${session.name} could not answer: ${detail}`
    await insertAlert(sql, {
      content,
      payload: { kind: 'error', mail_id: first.id },
      parent: { id: first.message_id, run_id: null },
    })
  } else {
    await tellChairman(
      sql,
      { cause: 'chain', from: first.sender ?? '', to: session.key, detail },
      first.chain,
    )
  }
}

/** Outward actions have one route, so they get a run of their own, in which each waits for the chairman. */
async function draftActions(
  runs: Runs,
  sql: Transaction,
  session: SessionRow,
  cause: MailRow,
  { text, actions }: Reply<'mail'>,
): Promise<void> {
  const by = session.agent_id ?? ''
  const content = actions.map(({ reason }) => reason).join('\n') || text
  const root = await insertAgentMessage(sql, {
    parent: null,
    run: null,
    from: by,
    content,
    payload: { mail_id: cause.id, session: session.key },
  })
  const project = cause.project_id === null ? undefined : await projectById(sql, cause.project_id)
  const order = { text: content, project: project?.name ?? null, budget: null, to: by, drafts: actions }
  await runs.start(sql, root, order, { language: await chairmansLanguage(sql) })
}
