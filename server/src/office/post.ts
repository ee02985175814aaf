// All mail passes through here, so the limits of a chain always apply.
import { randomUUID } from 'node:crypto'
import { CHAIRMAN } from '../domain/agents/agent.ts'
import { storable } from '../domain/clean.ts'
import { Chain, depthOf, isSkip, isWithheld, type MailRow, OFFICE_LIMITS } from '../domain/office/office.ts'
import { Problem } from '../domain/problem.ts'
import type { Core } from '../runtime/context.ts'
import { tellChairman } from '../store/company.ts'
import type { Transaction } from '../store/database.ts'
import { insertMail, mailsInChain, markMail, type NewMail } from '../store/mail.ts'
import { insertAgentMessage } from '../store/messages.ts'
import { findSession, reopenChild } from '../store/sessions.ts'
import { isOutward, postOutward } from './outward-mail.ts'

export const nextHop = (cause: Chain): Chain => ({ ...Chain.parse(cause), hops: cause.hops + 1 })

export interface Mailer {
  newChain(facts?: Partial<Chain>): Chain
  /** Past a limit of its chain, mail is stored as `stopped`, with the reason as its answer, and the chairman is told. */
  post(sql: Transaction, draft: NewMail): Promise<MailRow>
  /** Stores an answer, and passes it to whoever asked. Returns the mail that carries it, if any does. */
  answer(sql: Transaction, mail: MailRow, said: string, cause?: Chain): Promise<MailRow | null>
  writeBack(sql: Transaction, mail: MailRow, text: string): Promise<MailRow | null>
  /** Says why no answer will come. It takes the last turn, so that nothing said to it goes to the terminal. */
  tellSender(sql: Transaction, mail: MailRow, why: string): Promise<MailRow | null>
}

/** `takesAgentMail` says whether the chairman has opened a terminal to agents' mail. */
export function openMailer(
  { config, redact, signals }: Core,
  takesAgentMail: (terminal: string) => Promise<boolean>,
): Mailer {
  async function post(sql: Transaction, draft: NewMail): Promise<MailRow> {
    if (Buffer.byteLength(draft.text) > OFFICE_LIMITS.textBytes) {
      throw new Problem(
        `Mail may hold ${OFFICE_LIMITS.textBytes} bytes. Put the text in a file and send its path.`,
      )
    }
    const mail = { ...draft, text: redact(storable(draft.text)) }
    sql.afterCommit(() => signals.emit('mail'))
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
    if (await isOutward(sql, mail)) return postOutward(sql, mail, await takesAgentMail(mail.recipient))
    if (mail.kind === 'message' && depthOf(mail.recipient) > 0) await reopenChild(sql, mail.recipient)
    if (mail.recipient !== CHAIRMAN) return insertMail(sql, mail)
    const stored = await insertMail(sql, { ...mail, state: 'done' })
    await showChairman(sql, stored, stored.sender ?? '', stored.text)
    return stored
  }

  async function answer(
    sql: Transaction,
    mail: MailRow,
    said: string,
    cause: Chain = mail,
  ): Promise<MailRow | null> {
    if (isWithheld(mail)) throw new Problem(`Mail ${mail.id} was not delivered, so it cannot be answered.`)
    const text = redact(storable(said))
    // A later word is passed on too, and leaves the first answer standing.
    const first = mail.state === 'failed' ? text : (mail.answer ?? text)
    await markMail(sql, [mail.id], { state: 'done', answer: first })
    sql.afterCommit(() => signals.emit('mail'))
    if (isSkip(text) || mail.kind === 'announce') return null

    const asker = mail.sender === null ? undefined : await findSession(sql, mail.sender)
    // A run's call is usually over by the time that a terminal answers it.
    if (mail.sender === null || (asker?.kind === 'call' && mail.recipient.startsWith('@')))
      await showChairman(sql, mail, mail.recipient, text)
    return mail.turn < OFFICE_LIMITS.turns ? writeBack(sql, mail, text, cause) : null
  }

  async function writeBack(
    sql: Transaction,
    mail: MailRow,
    text: string,
    cause: Chain = mail,
  ): Promise<MailRow | null> {
    const asker = mail.sender === null ? undefined : await findSession(sql, mail.sender)
    if (asker?.state !== 'open') return null
    const back = { sender: mail.recipient, recipient: asker.key, answers: mail.id, turn: mail.turn + 1 }
    const hops = Math.max(mail.hops, cause.hops)
    return post(sql, { ...nextHop({ ...mail, hops }), ...back, kind: 'reply', text })
  }

  async function tellSender(sql: Transaction, mail: MailRow, why: string): Promise<MailRow | null> {
    sql.afterCommit(() => signals.emit('mail'))
    const last = { ...mail, turn: OFFICE_LIMITS.turns - 1 }
    return writeBack(sql, last, `Echelon, about mail ${mail.id}: ${why}`)
  }

  function newChain(facts: Partial<Chain> = {}): Chain {
    const none = { run_id: null, job: null, message_id: null, project_id: null }
    return { chain: `mail-${randomUUID()}`, hops: 0, budget_tokens: config.office.tokens, ...none, ...facts }
  }

  return { newChain, post, answer, writeBack, tellSender }
}

async function limitOf(sql: Transaction, { chain, hops }: Chain): Promise<string | null> {
  const { hops: mostHops, mailsInChain: most } = OFFICE_LIMITS
  if (hops > mostHops) return `This chain of mail has reached its limit of ${mostHops} hops.`
  return (await mailsInChain(sql, chain)) < most ? null : `This chain has reached its limit of ${most} mails.`
}

async function showChairman(
  sql: Transaction,
  mail: MailRow,
  session: string,
  content: string,
): Promise<void> {
  const from = (await findSession(sql, session))?.agent_id ?? session
  const payload = { mail_id: mail.id, session }
  await insertAgentMessage(sql, { parent: mail.message_id, run: mail.run_id, from, content, payload })
}
