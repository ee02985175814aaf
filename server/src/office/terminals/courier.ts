// Takes waiting mail to the terminal sessions that are alive, registered or not.
import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { coalesce, type Coalesced } from '../../coalesce.ts'
import type { MailRow } from '../../domain/office.ts'
import { isLong } from '../../prompts/mail.ts'
import { terminalPrompt } from '../../prompts/terminal.ts'
import type { Runtime } from '../../runtime/context.ts'
import { tellChairman } from '../../store/company.ts'
import { markMail } from '../../store/mail.ts'
import { moveMail, nextForTerminals } from '../../store/terminal-mail.ts'
import { makeTerminalsFolder } from '../../terminals/folder.ts'
import { readRegistry } from '../../terminals/registry.ts'
import type { Pane, Tmux } from '../../terminals/tmux.ts'
import { everShowed, isAtShell, isInUse, marksOf, readsKeys, shows } from '../../terminals/typist.ts'

const BLOCKED_MS = 120_000

/** How far one mail has come with one process. */
interface Attempt {
  mail: number
  pid: number
  since: number
  /** The screen that ignored the opening mark. It is offered again only to another. */
  refusedBy: string | null
  pasted: boolean
  reported: boolean
}

export function openCourier(runtime: Runtime, tmux: Tmux): Coalesced {
  const { database, brake, log, signals } = runtime
  const attempts = new Map<string, Attempt>()
  const visits = new Map<string, Promise<void>>()

  function attemptAt({ name, pid }: Pane, { id }: MailRow): Attempt {
    const kept = attempts.get(name)
    if (kept?.mail === id && kept.pid === pid) return kept
    const fresh = { mail: id, pid, since: Date.now(), refusedBy: null, pasted: false, reported: false }
    attempts.set(name, fresh)
    return fresh
  }

  const rounds = coalesce(
    async () => {
      if (brake.isOn() || !tmux.wasUsed()) return
      // A visit that ends while the mail is being read would leave that reading stale.
      const busy = new Set(visits.keys())
      const next = await nextForTerminals(database)
      for (const pane of next.length > 0 ? await tmux.panes() : []) {
        const { name } = pane
        const mail = next.find(({ recipient }) => recipient.slice(1) === name)
        if (!mail || !pane.alive || busy.has(name)) continue
        const visit = deliver(runtime, tmux, pane, mail, attemptAt(pane, mail))
          .catch((error: unknown) => log.warn({ err: error, session: name }, 'Mail could not be typed yet'))
          .then((moved) => {
            visits.delete(name)
            if (moved) rounds.request()
          })
        visits.set(name, visit)
      }
    },
    (error) => log.warn({ err: error }, 'Mail for terminals waits'),
  )
  signals.on('mail', rounds.request)
  return {
    ...rounds,
    async close() {
      await rounds.close()
      await Promise.all(visits.values())
    },
  }
}

/** True when the mailbox has changed. */
async function deliver(
  runtime: Runtime,
  tmux: Tmux,
  pane: Pane,
  mail: MailRow,
  attempt: Attempt,
): Promise<boolean> {
  const { database, brake, floor } = runtime
  const { name } = pane
  const { closing } = marksOf(mail.id)
  if (mail.state === 'delivering' && !attempt.pasted) {
    // The server or the agent died over it. The screen says whether it arrived.
    return moveMail(
      database,
      mail.id,
      'delivering',
      (await everShowed(tmux, name, closing)) ? 'done' : 'waiting',
    )
  }

  if (mail.state === 'waiting') {
    const collects = [...floor.waits].some(({ session }) => session === mail.recipient)
    if (collects || isInUse(pane)) return false
    if (!(await takesText(runtime, tmux, pane, attempt))) return reportIfBlocked(runtime, name, attempt)
    const text = await textOf(runtime, name, mail)
    if (brake.isOn() || !(await moveMail(database, mail.id, 'waiting', 'delivering'))) return false
    await tmux.paste(name, `${text}\n`)
    // On its own, because an agent folds a long paste out of sight.
    await tmux.paste(name, closing)
    Object.assign(attempt, { pasted: true, since: Date.now() })
  }

  if (await shows(tmux, name, closing)) {
    // Never twice, nor after a person who may have pressed it: the next one could land on a dialog.
    attempt.pasted = false
    if ((pane.typedAt ?? 0) < attempt.since) await tmux.press(name, 'Enter')
    await moveMail(database, mail.id, 'delivering', 'done')
    return true
  }
  if (Date.now() - attempt.since < BLOCKED_MS) return false
  const detail =
    'It was pasted, but did not show whole, so Enter was not pressed. Attach to the session and look.'
  await database.transaction(async (sql) => {
    await markMail(sql, [mail.id], { state: 'failed', answer: detail })
    await tellChairman(sql, { cause: 'chain', from: mail.sender ?? 'outside', to: mail.recipient, detail })
  })
  return true
}

async function takesText({ config }: Runtime, tmux: Tmux, pane: Pane, attempt: Attempt): Promise<boolean> {
  const { name } = pane
  const { opening } = marksOf(attempt.mail)
  const screen = await tmux.screen(name)
  if (!screen.trim() || screen === attempt.refusedBy || !(await readsKeys(pane, config.env))) return false
  if (await isAtShell(pane, config.env)) return false
  if (!screen.includes(opening)) await tmux.paste(name, `${opening} `)
  if (await shows(tmux, name, opening)) return true
  attempt.refusedBy = screen
  return false
}

async function reportIfBlocked({ database }: Runtime, session: string, attempt: Attempt): Promise<false> {
  if (attempt.reported || Date.now() - attempt.since < BLOCKED_MS) return false
  await tellChairman(
    database,
    { cause: 'terminal', session, event: 'blocked', detail: '' },
    `blocked:${attempt.mail}`,
  )
  attempt.reported = true
  return false
}

async function textOf({ config: { home } }: Runtime, name: string, mail: MailRow): Promise<string> {
  // The enrolment reports a registry that cannot be read. Mail does not wait for a label.
  const registry = await readRegistry(home).catch(() => [])
  const file = isLong(mail) ? path.join(await makeTerminalsFolder(home, 'mail'), `${mail.id}.md`) : null
  if (file) await writeFile(file, mail.text)
  return terminalPrompt(mail, registry.find((each) => each.name === name)?.prefix ?? '', file)
}
