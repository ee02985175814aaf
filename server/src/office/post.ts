// Every door posts and answers mail through here, so the limits of a chain hold at all of them.
import { randomUUID } from 'node:crypto'
import { CHAIRMAN } from '../domain/agent.ts'
import { storable } from '../domain/clean.ts'
import { Chain, isSkip, type MailRow, OFFICE_LIMITS } from '../domain/office.ts'
import { Problem } from '../domain/problem.ts'
import type { Runtime } from '../runtime/context.ts'
import { tellChairman } from '../store/company.ts'
import type { Transaction } from '../store/database.ts'
import { insertMail, mailsInChain, markMail, type NewMail } from '../store/mail.ts'
import { insertOfficeMessage } from '../store/messages.ts'
import { findSession, openChildren } from '../store/sessions.ts'

export function newChain({ config }: Runtime, facts: Partial<Chain> = {}): Chain {
  const none = { run_id: null, job: null, message_id: null, project_id: null }
  return { chain: `mail-${randomUUID()}`, hops: 0, budget_tokens: config.office.tokens, ...none, ...facts }
}

export const nextHop = (cause: Chain): Chain => ({ ...Chain.parse(cause), hops: cause.hops + 1 })

/** Past a limit of its chain, mail is stored as `stopped`, with the reason as its answer, and the chairman is told. */
export async function postMail(runtime: Runtime, sql: Transaction, draft: NewMail): Promise<MailRow> {
  if (Buffer.byteLength(draft.text) > OFFICE_LIMITS.textBytes) {
    throw new Problem(
      `Mail may hold ${OFFICE_LIMITS.textBytes} bytes. Put the text in a file and send its path.`,
    )
  }
  const mail = { ...draft, text: runtime.redact(storable(draft.text)) }
  sql.afterCommit(() => runtime.signals.emit('mail'))
  // A child's result is never held back. Its task was counted.
  const limit = mail.kind === 'announce' ? null : await limitOf(sql, mail)
  if (limit) {
    await tellChairman(
      sql,
      { cause: 'chain', from: mail.sender ?? '', to: mail.recipient, detail: limit },
      mail.chain,
    )
    return insertMail(sql, { ...mail, state: 'stopped', answer: limit })
  }
  if (mail.recipient !== CHAIRMAN) return insertMail(sql, mail)
  const stored = await insertMail(sql, { ...mail, state: 'done' })
  await showChairman(sql, stored, stored.sender ?? '', stored.text)
  return stored
}

async function limitOf(sql: Transaction, { chain, hops }: Chain): Promise<string | null> {
  const { hops: mostHops, mailsInChain: most } = OFFICE_LIMITS
  if (hops > mostHops) return `This chain of mail has reached its limit of ${mostHops} hops.`
  return (await mailsInChain(sql, chain)) < most ? null : `This chain has reached its limit of ${most} mails.`
}

/** Stores an answer, and passes it to whoever asked. Returns the mail that carries it, if any does. */
export async function answerMail(
  runtime: Runtime,
  sql: Transaction,
  mail: MailRow,
  said: string,
): Promise<MailRow | null> {
  const answer = runtime.redact(storable(said))
  await markMail(sql, [mail.id], { state: 'done', answer })
  sql.afterCommit(() => runtime.signals.emit('mail'))
  if (isSkip(answer)) return null

  const asker = mail.sender === null ? undefined : await findSession(sql, mail.sender)
  if (await isForChairman(sql, mail, asker?.kind)) await showChairman(sql, mail, mail.recipient, answer)
  if (mail.kind === 'announce' || asker?.state !== 'open' || mail.turn >= OFFICE_LIMITS.turns) return null
  const back = { sender: mail.recipient, recipient: asker.key, answers: mail.id, turn: mail.turn + 1 }
  return postMail(runtime, sql, { ...nextHop(mail), ...back, kind: 'reply', text: answer })
}

async function isForChairman(sql: Transaction, mail: MailRow, asker: string | undefined): Promise<boolean> {
  // What a parent says once its last child has reported is the outcome of the job that the chairman sent.
  if (mail.kind === 'announce')
    return mail.message_id !== null && (await openChildren(sql, mail.recipient)).length === 0
  // A run's call is usually over by the time that a terminal answers it.
  return mail.sender === null || (asker === 'call' && mail.recipient.startsWith('@'))
}

async function showChairman(
  sql: Transaction,
  mail: MailRow,
  session: string,
  content: string,
): Promise<void> {
  const from = (await findSession(sql, session))?.agent_id ?? session
  const payload = { mail_id: mail.id, session }
  await insertOfficeMessage(sql, { parent: mail.message_id, run: mail.run_id, from, content, payload })
}
