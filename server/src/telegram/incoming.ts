// Takes Telegram's updates, each once. Only the paired account is heard, and only in its private chat.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Message, Update } from 'grammy/types'
import { CEO } from '../domain/agents/agent.ts'
import { mapStrings, storable } from '../domain/clean.ts'
import { messageOf } from '../domain/problem.ts'
import type { Core } from '../runtime/context.ts'
import { storeAttachments } from '../store/attachments.ts'
import { chairmansLanguage } from '../store/company.ts'
import { Outage, type Transaction } from '../store/database.ts'
import { insertAgentMessage, insertOrder } from '../store/messages.ts'
import type { Bot } from './bot.ts'
import { talkWith } from './context.ts'
import { groupsOf, mayGoOn } from './groups.ts'
import { takePress } from './presses.ts'
import { claimUpdate, pair } from './store.ts'
import type { Taken } from './taken.ts'
import { WORDS } from './words.ts'
import { takeWritten } from './written.ts'

/** The parts of a group arrive one by one. */
const NEXT_PART_MS = 1000
const ANSWER_MS = 3000

/**
 * Waits for updates and takes them. Gives the offset that tells Telegram so. It is not kept past an empty answer,
 * because after a quiet week Telegram may start again from a lower number.
 */
export async function takeUpdates(
  core: Core,
  bot: Bot,
  id: number,
  offset: number | undefined,
): Promise<number | undefined> {
  let updates = await bot.updates(offset, true)
  for (let seen = 0; updates.length > seen && updates.slice(-1).some(mayGoOn);) {
    seen = updates.length
    await sleep(NEXT_PART_MS)
    updates = await bot.updates(offset, false)
  }
  for (const group of groupsOf(updates)) await take(core, bot, id, group)
  const last = updates.at(-1)
  return last && last.update_id + 1
}

async function take(core: Core, bot: Bot, id: number, group: [Update, ...Update[]]): Promise<void> {
  const [{ update_id, message, callback_query: query }] = group
  const [from, chat] = [(message ?? query)?.from, (message ?? query?.message)?.chat]
  if (!from || chat?.type !== 'private' || chat.id !== from.id) return
  const code = /^\/start (\S+)$/.exec(message?.text ?? '')?.[1]
  if (message && code && (await takeCode(core, bot, id, message, code))) return

  const talk = await talkWith(core, bot, id)
  if (talk?.chat.account !== from.id) return
  const taken = query
    ? await takePress(talk, query)
    : await takeWritten(talk, group.map((each) => each.message) as [Message])
  const claim = async (sql: Transaction): Promise<boolean> => {
    const claims = []
    for (const each of group) claims.push(await claimUpdate(sql, id, each.update_id))
    return claims[0] === true
  }
  let fault: string | null = null
  const isNew = await core.database
    .transaction(
      async (sql) =>
        (await claim(sql)) && store(sql, `telegram:${id}:${update_id}:${message?.date ?? query?.id}`, taken),
    )
    .catch((error: unknown) => {
      if (error instanceof Outage) throw error
      fault = messageOf(error)
      return core.database.transaction(claim)
    })
  // The update is taken, so an answer that fails must not have it read again.
  if (isNew) await briefly(core, taken.tell(fault))
}

/** An answer that is held back by `retry_after` goes out later, and keeps no SCRAM waiting. */
async function briefly({ log }: Core, answering: Promise<unknown>): Promise<void> {
  await Promise.race([
    answering.catch((error: unknown) => log.debug({ why: messageOf(error) }, 'Telegram got no answer')),
    sleep(ANSWER_MS, null, { ref: false }),
  ])
}

async function store(sql: Transaction, key: string, { row, files = [] }: Taken): Promise<true> {
  if (!row) return true
  const attachments = await storeAttachments(sql, key, files)
  const payload = { ...row.payload, ...(attachments.length > 0 && { attachments }) }
  await insertOrder(sql, mapStrings({ ...row, key, payload }, storable))
  return true
}

async function takeCode(
  core: Core,
  bot: Bot,
  id: number,
  { from, chat }: Message,
  code: string,
): Promise<boolean> {
  const name = storable(from?.username ? `@${from.username}` : (from?.first_name ?? ''))
  const texts = { en: WORDS.en.pairedAlert(name), ko: WORDS.ko.pairedAlert(name) }
  const language = await chairmansLanguage(core.database)
  const isPaired = await core.database.transaction(async (sql) => {
    if (!(await pair(sql, { bot: id, account: chat.id }, name, code))) return false
    await insertAgentMessage(sql, {
      parent: null,
      run: null,
      from: CEO,
      content: texts[language],
      payload: { texts },
    })
    return true
  })
  if (isPaired) await briefly(core, bot.send(chat.id, { text: WORDS[language].help }))
  return isPaired
}
