// Copies the registry into `sessions`, where the office looks names up.
import { isDeepStrictEqual } from 'node:util'
import type { Home } from '../../config/home.ts'
import { asksForAnswer, terminalKey } from '../../domain/office/office.ts'
import { findTerminal, type Terminal } from '../../domain/office/terminal.ts'
import type { Problem } from '../../domain/problem.ts'
import type { Mailer } from '../../office/post.ts'
import type { Core } from '../../runtime/context.ts'
import type { Database, Sql } from '../../store/database.ts'
import { mailbox } from '../../store/mail.ts'
import { insertAlert } from '../../store/messages.ts'
import { saveSession, stopTree } from '../../store/sessions.ts'
import { moveMail } from '../../store/terminal-mail.ts'
import { changeEnrolled, readEnrolled } from '../enrolled.ts'
import { readRegistry } from '../registry.ts'
import { reportUnanswered } from './unanswered.ts'

const enrol = (sql: Sql, { name, description }: Terminal): Promise<void> =>
  saveSession(sql, { key: terminalKey(name), kind: 'terminal', name, description })

/** Mail can come for a session before the next sweep has seen it in the registry. */
export async function enrolRecipient(home: Home, sql: Sql, recipient: string): Promise<void> {
  const terminal = findTerminal(recipient, await readRegistry(home).catch(() => []))
  if (terminal) await enrol(sql, terminal)
}

function closeSession(database: Database, mailer: Mailer, name: string): Promise<void> {
  const why = 'The session was removed.'
  return database.transaction(async (sql) => {
    for (const { id } of await mailbox(sql, terminalKey(name), 'delivering'))
      await moveMail(sql, id, 'delivering', 'waiting')
    const waiting = await mailbox(sql, terminalKey(name), 'waiting', Number.MAX_SAFE_INTEGER)
    await stopTree(sql, terminalKey(name), why)
    for (const mail of waiting.filter(asksForAnswer)) await reportUnanswered(mailer, sql, mail, why)
  })
}

/** The result touches the database only when the registry has changed. */
export function enrolment({ config: { home }, database }: Core, mailer: Mailer): () => Promise<void> {
  let last: Terminal[] | string = []
  return async () => {
    const registry = await readRegistry(home).catch((error: Problem) => error.message)
    const enrolled = await readEnrolled(home)
    if (typeof registry === 'string') {
      if (registry !== last) await insertAlert(database, { content: registry, payload: { kind: 'error' } })
    } else {
      const names = registry.map(({ name }) => name)
      if (isDeepStrictEqual([registry, names], [last, enrolled])) return
      for (const terminal of registry) await enrol(database, terminal)
      for (const name of enrolled.filter((each) => !names.includes(each)))
        await closeSession(database, mailer, name)
      // A session may have been removed meanwhile.
      await changeEnrolled(home, (now) => [...names, ...now.filter((each) => !enrolled.includes(each))])
    }
    last = registry
  }
}
