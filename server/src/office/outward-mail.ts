// A terminal acts with the user's rights, so an agent's mail to one is an outward action.
import type { Permission } from '../domain/company/permission.ts'
import {
  answersOpener,
  isInCompany,
  isTerminal,
  type MailRow,
  OFFICE_LIMITS,
} from '../domain/office/office.ts'
import { fence } from '../prompts/parts/layout.ts'
import { chairmansLanguage } from '../store/company.ts'
import type { Sql, Transaction } from '../store/database.ts'
import { answerTo, insertMail, type NewMail } from '../store/mail.ts'
import { insertAgentMessage } from '../store/messages.ts'
import { seekPermission } from '../store/permissions.ts'
import { findSession } from '../store/sessions.ts'
import { countHeld } from '../store/terminal-mail.ts'

/** All but the one answer to each mail of an exchange that the terminal opened. */
export async function isOutward(sql: Sql, mail: NewMail): Promise<boolean> {
  if (!isInCompany(mail.sender) || !isTerminal(mail.recipient)) return false
  return !mail.answers || !answersOpener(mail) || !!(await answerTo(sql, mail.answers))
}

/** Holds it behind a card, unless the chairman has allowed such mail for this terminal. */
export async function postOutward(sql: Transaction, draft: NewMail, isAllowed: boolean): Promise<MailRow> {
  if (isAllowed) {
    const mail = await insertMail(sql, draft)
    await showAllowed(sql, mail)
    return mail
  }
  if ((await countHeld(sql, draft.recipient)) >= OFFICE_LIMITS.held) {
    const answer = `${OFFICE_LIMITS.held} mails to ${draft.recipient} wait for the chairman already.`
    return insertMail(sql, { ...draft, state: 'stopped', answer })
  }
  const mail = await insertMail(sql, { ...draft, state: 'held' })
  await seekPermission(sql, await permissionFor(sql, mail), mail.run_id)
  return mail
}

export async function permissionFor(sql: Sql, mail: MailRow): Promise<Permission> {
  const from = await authorOf(sql, mail)
  return { topic: 'terminal_mail', mail: mail.id, from, to: mail.recipient, text: mail.text }
}

async function authorOf(sql: Sql, { sender }: MailRow): Promise<string> {
  return (await findSession(sql, sender ?? ''))?.agent_id ?? sender ?? ''
}

async function showAllowed(sql: Transaction, mail: MailRow): Promise<void> {
  const { id, recipient: to, text } = mail
  const texts = {
    en: `Sent to ${to}, which you have opened to agents' mail:\n\n${fence(text)}`,
    ko: `에이전트의 메일을 허용하신 ${to}에 보냈습니다:\n\n${fence(text)}`,
  }
  await insertAgentMessage(sql, {
    // Under the message that began the chain, it would be taken for the answer.
    parent: null,
    run: mail.run_id,
    from: await authorOf(sql, mail),
    content: texts[await chairmansLanguage(sql)],
    payload: { mail_id: id, to, texts },
  })
}
