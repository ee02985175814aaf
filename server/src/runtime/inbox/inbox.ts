// Acts on each message from the chairman once, in order. One that cannot be acted on gets an alert, and is skipped.
import type { Home } from '../../config/home.ts'
import { drainOutbox } from '../../config/outbox.ts'
import { mapStrings, storable } from '../../domain/clean.ts'
import type { MessageRow } from '../../domain/company/rows.ts'
import { messageOf, Problem, textsOf } from '../../domain/problem.ts'
import { storeAttachments } from '../../store/attachments.ts'
import { chairmansLanguage, halt, lift } from '../../store/company.ts'
import { type Database, Outage, type Transaction } from '../../store/database.ts'
import { nextInInbox, takeFromInbox } from '../../store/inbox.ts'
import { insertAlert, insertOrder } from '../../store/messages.ts'
import { coalesce, type Coalesced, warning } from '../../system/coalesce.ts'
import type { Core } from '../context.ts'
import type { ProviderWaits } from '../limits/provider-waits.ts'
import type { ScramSwitch } from '../limits/scram.ts'
import { actOn, type MessageParts, retryNow } from './messages.ts'

const WAITING = 'The inbox waits for the database'

export function openInbox(parts: MessageParts): Coalesced {
  const { database, host, log } = parts.core

  async function take(message: MessageRow): Promise<void> {
    try {
      await takeOnce(database, message.id, (sql) => actOn(parts, sql, message))
    } catch (error) {
      if (error instanceof Outage) throw error
      if (!(error instanceof Problem)) log.error({ err: error, message: message.id }, 'A message failed')
      await takeOnce(database, message.id, async (sql) => {
        const content = storable(textsOf(error)[await chairmansLanguage(sql)])
        await insertAlert(sql, { content, payload: { kind: 'error' }, parent: message })
      })
    }
  }
  return coalesce(
    async () => {
      for (let message; (message = await nextInInbox(database, 'usual', host.name));) await take(message)
    },
    warning(log, WAITING),
  )
}

/** SCRAM and its lifting, which wait behind no other message. */
export function openEmergencyInbox(core: Core, scram: ScramSwitch, providerWaits: ProviderWaits): Coalesced {
  const { database, host, log } = core
  async function obey({ id, content }: MessageRow): Promise<void> {
    if (content === 'scram')
      return scram.during(() => takeOnce(database, id, (sql) => halt(sql, { cause: 'chairman' })))
    await takeOnce(database, id, lift)
    await retryNow(core, database, providerWaits)
    await scram.sync()
  }
  return coalesce(
    async () => {
      for (let message; (message = await nextInInbox(database, 'emergency', host.name));) await obey(message)
    },
    warning(log, WAITING),
  )
}

function takeOnce(database: Database, id: number, act: (sql: Transaction) => Promise<void>): Promise<void> {
  return database.transaction(async (sql) => {
    if (await takeFromInbox(sql, id)) await act(sql)
  })
}

/** Moves the orders and mail that were sent while the server was stopped into `messages`. */
export function collectOutbox(home: Home, database: Database): Promise<void> {
  return drainOutbox(home, async ({ files = [], ...message }) => {
    try {
      const attachments = await storeAttachments(database, message.key, files)
      if (attachments.length > 0) message.payload.attachments = attachments
      await insertOrder(database, mapStrings(message, storable))
    } catch (error) {
      if (error instanceof Outage) throw error
      const what = message.msg_type === 'mail' ? 'Mail sent' : 'An order given'
      const content = `${what} while Echelon was stopped was refused: ${messageOf(error)}`
      await insertAlert(database, { content, payload: { kind: 'error', order: storable(message.content) } })
    }
  })
}
