// Follows a terminal's mail until it is answered, or its reader has ended.
import { uptime } from 'node:os'
import { type MailRow, terminalKey } from '../../domain/office/office.ts'
import { noticeText } from '../../domain/text/notices.ts'
import type { Mailer } from '../../office/post.ts'
import type { Core } from '../../runtime/context.ts'
import { chairmansLanguage } from '../../store/company.ts'
import type { Transaction } from '../../store/database.ts'
import { markMail } from '../../store/mail.ts'
import { insertAlert } from '../../store/messages.ts'
import { lockUnanswered, type Owed, owedOn } from '../../store/terminal-mail.ts'
import { isRunning } from '../../system/signals.ts'
import { isAtShell } from '../prompt-box.ts'
import type { Pane, Tmux } from '../tmux.ts'

/** An answer that was given just before the end, or kept while the server was down, has come in by then. */
const GRACE_MS = 3000
/** It is not typed again, because what it asked for may not be safe to do twice. */
const ENDED =
  'The session ended before it answered. It may have done part of the work, so look before you send it again.'

/** Its reader's process id may now be another program's. */
const isBeforeBoot = ({ seconds_ago }: Owed): boolean => seconds_ago > uptime()

export function answerWatch(
  { config, database, host }: Core,
  mailer: Mailer,
  tmux: Tmux,
): () => Promise<void> {
  let goneSince = new Map<number, number>()

  async function isGone(mail: Owed, panes: Pane[]): Promise<boolean> {
    const { recipient, reader_pid: pid } = mail
    const pane = panes.find((each) => each.pid === pid && terminalKey(each.name) === recipient)
    return pane ? !pane.alive || isAtShell(pane, config.env) : isBeforeBoot(mail) || !isRunning(pid)
  }

  return async () => {
    const owed = await owedOn(database, host.name)
    const panes = owed.length > 0 ? await tmux.panes() : []
    const gone = new Map<number, number>()
    for (const readers of Map.groupBy(
      owed,
      (mail) => `${mail.recipient} ${mail.reader_pid} ${isBeforeBoot(mail)}`,
    ).values()) {
      if (readers[0] && (await isGone(readers[0], panes)))
        for (const { id } of readers) gone.set(id, goneSince.get(id) ?? Date.now())
    }
    goneSince = gone
    for (const [id, since] of gone) {
      if (Date.now() - since < GRACE_MS) continue
      await database.transaction(async (sql) => {
        const mail = await lockUnanswered(sql, id)
        if (mail) await failMail(mailer, sql, mail, ENDED)
      })
    }
  }
}

/** An answer that comes all the same is still passed on. */
export async function failMail(mailer: Mailer, sql: Transaction, mail: MailRow, why: string): Promise<void> {
  await markMail(sql, [mail.id], { state: 'failed', answer: why })
  await reportUnanswered(mailer, sql, mail, why)
}

/** To the sender, and to the chairman where that is a script, a call of a run, or gone. */
export async function reportUnanswered(
  mailer: Mailer,
  sql: Transaction,
  mail: MailRow,
  why: string,
): Promise<void> {
  const told = await mailer.tellSender(sql, mail, why)
  if (told?.state === 'waiting' && mail.run_id === null) return
  const notice = { cause: 'unanswered', mail_id: mail.id, to: mail.recipient, detail: why } as const
  await insertAlert(sql, {
    content: noticeText(await chairmansLanguage(sql), notice),
    payload: { kind: 'error', ...notice },
    parent: mail.message_id === null ? undefined : { id: mail.message_id, run_id: null },
    run: mail.run_id ?? undefined,
  })
}
