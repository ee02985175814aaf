// Stores the end of a delivery in one transaction: the ledger, the answer, and what follows from it.
import type { MailRow, SessionRow } from '../domain/office.ts'
import type { Reply } from '../domain/replies.ts'
import type { JobFailure, Outcome } from '../pipeline/events.ts'
import type { Runtime } from '../runtime/context.ts'
import { enterInLedger } from '../runtime/settle.ts'
import { applyEvent, startRun } from '../runtime/transition.ts'
import { chairmansLanguage, halt, tellChairman } from '../store/company.ts'
import type { Transaction } from '../store/database.ts'
import { jobInChain, mailbox, markMail, takeBack, taskOf } from '../store/mail.ts'
import { insertAlert, insertOfficeMessage } from '../store/messages.ts'
import { findSession, openChildren, setSessionCall } from '../store/sessions.ts'
import { finishChild, stopSession } from './children.ts'
import { type Delivery, overBudget } from './delivery-orders.ts'
import { answerMail, writeBack } from './post.ts'

const ERRORS_IN_A_ROW = 3

export async function settleDelivery(
  runtime: Runtime,
  { id, session: { key }, mail: [cause] }: Delivery,
  outcome: Outcome,
): Promise<void> {
  const { database, runners, signals } = runtime
  const call = runners.has(id) ? await runners.followCall(id) : null
  await database.transaction(async (sql) => {
    const session = await findSession(sql, key, { lock: true })
    if (session?.call_id !== id) return
    await setSessionCall(sql, key, null)
    sql.afterCommit(() => signals.emit('mail'))
    const spend = await enterInLedger(sql, id, call, outcome)
    const { run_id: run, job } = cause
    if (spend && run !== null)
      await applyEvent(runtime, sql, { run, key: `call ${id}` }, { type: 'charged', job, spend })
    if (!outcome.ok && outcome.failure.reason === 'forbidden' && run !== null) {
      await halt(sql, { cause: 'action', run, detail: outcome.failure.message })
      sql.afterCommit(() => void runtime.brake.during(async () => {}))
    }

    // It may have answered some of its mail already, with a tool.
    const mail = await mailbox(sql, key, 'delivering')
    if (session.state !== 'open')
      return markMail(sql, idsOf(mail), { state: 'stopped', answer: session.result })
    if (!outcome.ok) return takeFailure(runtime, sql, session, mail, outcome.failure)
    const reply = outcome.result as Reply<'mail'>
    await takeAnswer(runtime, sql, session, mail, reply.text)
    if (reply.actions.length > 0) await draftActions(runtime, sql, session, cause, reply)
  })
}

const idsOf = (mail: MailRow[]): number[] => mail.map(({ id }) => id)

async function takeAnswer(
  runtime: Runtime,
  sql: Transaction,
  session: SessionRow,
  mail: MailRow[],
  answer: string,
): Promise<void> {
  await markMail(sql, idsOf(mail), { state: 'done', answer })
  const last = mail.at(-1)
  const isAtWork = (await openChildren(sql, session.key)).length > 0
  const later = await mailbox(sql, session.key, 'waiting')
  if (session.kind === 'child') {
    if (!isAtWork && later.length === 0)
      await finishChild(runtime, sql, session, await taskOf(sql, session.key), 'done', answer)
    return
  }
  if (!last) return
  // Of several rounds of results, only what is said after the last is passed on.
  const hasMore = isAtWork || later.some(({ kind, chain }) => kind === 'announce' && chain === last.chain)
  if (last.kind === 'announce' && hasMore) return
  // What it makes of a colleague's answer or a child's result is for whoever set it the job.
  const job = last.kind === 'message' ? undefined : await jobInChain(sql, session.key, last.chain)
  await answerMail(runtime, sql, job && job.sender !== last.sender ? job : last, answer, last)
}

async function takeFailure(
  runtime: Runtime,
  sql: Transaction,
  session: SessionRow,
  mail: MailRow[],
  { reason, message }: JobFailure,
): Promise<void> {
  const [first] = mail
  if (!first) return
  const errors = first.errors + Number(reason !== 'interrupted')
  if (!['problem', 'budget', 'forbidden'].includes(reason) && errors < ERRORS_IN_A_ROW) {
    await takeBack(sql, session.key, session.call_id)
    return markMail(sql, idsOf(mail), { state: 'waiting', errors })
  }
  const detail = reason === 'budget' ? overBudget(first) : runtime.redact(message)
  await markMail(sql, idsOf(mail), { state: 'failed', answer: detail, errors })
  if (session.kind === 'child') {
    await markMail(sql, idsOf(await mailbox(sql, session.key, 'waiting', 10_000)), {
      state: 'stopped',
      answer: detail,
    })
    await finishChild(runtime, sql, session, await taskOf(sql, session.key), 'failed', detail)
    const orphans = await openChildren(sql, session.key)
    sql.afterCommit(() =>
      orphans.forEach((key) => void stopSession(runtime, key, 'Its parent failed.').catch(() => {})),
    )
    return
  }
  if (first.kind === 'message') await writeBack(runtime, sql, first, `It could not be answered: ${detail}`)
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
  runtime: Runtime,
  sql: Transaction,
  session: SessionRow,
  cause: MailRow,
  { text, actions }: Reply<'mail'>,
): Promise<void> {
  const by = session.agent_id ?? ''
  const content = actions.map(({ reason }) => reason).join('\n') || text
  const root = await insertOfficeMessage(sql, {
    parent: null,
    run: null,
    from: by,
    content,
    payload: { mail_id: cause.id, session: session.key },
  })
  const order = { text: content, project: null, budget: null, to: by, drafts: actions }
  await startRun(runtime, sql, root, order, await chairmansLanguage(sql))
}
