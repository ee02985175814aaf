// Types one mail into one session. tmux keeps a note of each step, so the next server goes on where this one died.
import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { asksForAnswer, type MailRow } from '../../domain/office/office.ts'
import type { Mailer } from '../../office/post.ts'
import type { Waits } from '../../office/wait.ts'
import { isLong } from '../../prompts/mail.ts'
import { terminalPrompt } from '../../prompts/terminal.ts'
import type { Core } from '../../runtime/context.ts'
import type { ScramSwitch } from '../../runtime/limits/scram.ts'
import { moveMail } from '../../store/terminal-mail.ts'
import { dialogHasKeys, dialogOn } from '../dialog.ts'
import { makeTerminalsFolder } from '../folder.ts'
import {
  freshProbe,
  isAtShell,
  isInSameBox,
  isInUse,
  marksOf,
  readsKeys,
  shows,
  typedSince,
} from '../prompt-box.ts'
import { readRegistry } from '../registry.ts'
import type { Pane, Tmux } from '../tmux.ts'
import { alertOnce } from './dialog-alerts.ts'
import { failMail } from './unanswered.ts'

const BLOCKED_MS = 120_000
const LEFT_THE_BOX =
  'It was pasted, and had left the prompt box before Enter was pressed. Attach to the session and look.'

/** How far one mail has come with one process. */
export interface Attempt {
  mail: number
  pid: number
  since: number
  /** The screen that ignored a mark. One is offered again only to another. */
  refusedBy: string | null
  /** The last probe, which a slow agent may yet show. */
  probe: { text: string; at: number } | null
  reported: boolean
}

export function newAttempt(mail: number, pid: number): Attempt {
  return { mail, pid, since: Date.now(), refusedBy: null, probe: null, reported: false }
}

export interface TypingParts {
  core: Core
  scram: ScramSwitch
  mailer: Mailer
  waits: Waits
  tmux: Tmux
}

interface Typing extends TypingParts {
  pane: Pane
  mail: MailRow
  attempt: Attempt
}

type Step = 'pasted' | 'closed' | 'entered'

const noteOf = ({ mail, pane }: Typing, step: Step, pid: number = pane.pid): string =>
  `${mail.id}:${pid}:${step}`

/** True when the mailbox has changed. */
export async function typeMail(typing: Typing): Promise<boolean> {
  const { core, pane, mail } = typing
  if (mail.state === 'waiting') return pane.alive && begin(typing)

  const pid = mail.reader_pid ?? pane.pid
  if (pane.note === noteOf(typing, 'entered', pid)) return markGiven(typing, pid)
  const isInBox = pane.note === noteOf(typing, 'pasted') || pane.note === noteOf(typing, 'closed')
  if (pane.alive && isInBox) return resume(typing)
  return moveMail(core.database, mail.id, 'delivering', 'waiting')
}

async function begin(typing: Typing): Promise<boolean> {
  const { core, scram, waits, tmux, pane, mail, attempt } = typing
  const { database, host } = core
  if (waits.isWaiting(mail.recipient) || isInUse(pane)) return false
  if (!(await takesText(typing))) return reportIfBlocked(typing)
  const text = await textOf(typing)
  const reader = { host: host.name, pid: pane.pid }
  if (scram.isOn() || !(await moveMail(database, mail.id, 'waiting', 'delivering', reader))) return false

  const { closing } = marksOf(mail.id)
  Object.assign(attempt, newAttempt(mail.id, pane.pid))
  await tmux.paste(pane.name, `${text}\n`, noteOf(typing, 'pasted'))
  // On its own, because an agent folds a long paste out of sight.
  await tmux.paste(pane.name, closing, noteOf(typing, 'closed'))
  return (await shows(tmux, pane.name, closing)) && enter(typing, attempt.since)
}

/** Meanwhile a person may have sent it, and a dialog opened. So Enter waits for proof that it is still in the box. */
async function resume(typing: Typing): Promise<boolean> {
  const { core, tmux, pane, mail, attempt } = typing
  const { name } = pane
  const { closing } = marksOf(mail.id)
  if (isInUse(pane)) return false
  if (await isAtShell(pane, core.config.env)) return giveUp(typing)
  if (pane.note === noteOf(typing, 'pasted')) await tmux.paste(name, closing, noteOf(typing, 'closed'))

  const screen = await tmux.screen(name)
  let { probe } = attempt
  if (!probe || typedSince(pane, probe.at) || !screen.includes(probe.text)) {
    if (screen === attempt.refusedBy) return reportIfBlocked(typing)
    probe = attempt.probe = { text: freshProbe(), at: Date.now() }
    await tmux.paste(name, probe.text)
  }
  if (!(await shows(tmux, name, probe.text))) {
    attempt.refusedBy = screen
    return reportIfBlocked(typing)
  }
  return isInSameBox(await tmux.screen(name), closing, probe.text) ? enter(typing, probe.at) : giveUp(typing)
}

/** Not after a person who may have pressed it since the mark was pasted: a second Enter could land on a dialog. */
async function enter(typing: Typing, markedAt: number): Promise<boolean> {
  const { scram, tmux, pane } = typing
  const now = await tmux.find(pane.name)
  if (scram.isOn() || !now?.alive || now.pid !== pane.pid || typedSince(now, markedAt)) return false
  await tmux.press(pane.name, 'Enter', noteOf(typing, 'entered'))
  return markGiven(typing, pane.pid)
}

function markGiven({ core: { database, host }, mail }: Typing, pid: number): Promise<boolean> {
  const reader = asksForAnswer(mail) ? { host: host.name, pid } : null
  return moveMail(database, mail.id, 'delivering', 'done', reader)
}

function giveUp({ core, mailer, mail }: Typing): Promise<boolean> {
  return core.database.transaction(async (sql) => {
    // A person who sent it may have had it answered.
    if (await moveMail(sql, mail.id, 'delivering', 'failed')) await failMail(mailer, sql, mail, LEFT_THE_BOX)
    return true
  })
}

async function takesText({ core: { config }, tmux, pane, attempt }: Typing): Promise<boolean> {
  const { name } = pane
  const { opening } = marksOf(attempt.mail)
  const screen = await tmux.screen(name)
  if (!screen.trim() || screen === attempt.refusedBy || !(await readsKeys(pane, config.env))) return false
  if (dialogHasKeys(screen) || (await isAtShell(pane, config.env))) return false
  if (!screen.includes(opening)) await tmux.paste(name, `${opening} `)
  if (await shows(tmux, name, opening)) return true
  attempt.refusedBy = screen
  return false
}

async function reportIfBlocked({ core, tmux, pane: { name: session }, attempt }: Typing): Promise<false> {
  if (attempt.reported || Date.now() - attempt.since < BLOCKED_MS) return false
  // A dialog that is known for one has been reported already.
  if (dialogOn(await tmux.screen(session))) return false
  await alertOnce(core, { session, event: 'blocked', detail: '' }, attempt.mail)
  attempt.reported = true
  return false
}

async function textOf({ core, pane, mail }: Typing): Promise<string> {
  const { home } = core.config
  // The enrolment reports a registry that cannot be read. Mail does not wait for a label.
  const registry = await readRegistry(home).catch(() => [])
  const file = isLong(mail) ? path.join(await makeTerminalsFolder(home, 'mail'), `${mail.id}.md`) : null
  if (file) await writeFile(file, mail.text)
  return terminalPrompt(mail, registry.find(({ name }) => name === pane.name)?.prefix ?? '', file)
}
