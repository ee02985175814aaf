// Orders and mail sent while the embedded Supabase is stopped wait here, one file each, until the server starts.
import { mkdir, open, readFile, rename, rm, unlink } from 'node:fs/promises'
import path from 'node:path'
import { z } from 'zod'
import { namesIn, unlessMissing } from '../system/files.ts'
import { parseJsonAs } from '../system/unless-failing.ts'
import { writeWhole } from '../system/write-whole.ts'
import { type Home, makeDataFolder } from './home.ts'

/** A new row of `messages`. Left out, its type and recipient make it an order to the CEO. */
const OutboxEntry = z.object({
  /** Unique, so that an insert repeated after a crash does not double the message. */
  key: z.string().min(1),
  msg_type: z.enum(['user_message', 'mail']).optional(),
  agent_id: z.string().optional(),
  content: z.string(),
  payload: z.record(z.string(), z.unknown()),
  /** New rows of `attachments`, which the message is to carry. */
  files: z.array(z.object({ name: z.string(), data: z.string() })).optional(),
})
export type OutboxEntry = z.infer<typeof OutboxEntry>

const CLAIMED = '.sending.json'

export async function writeToOutbox(home: Home, message: OutboxEntry): Promise<void> {
  // Only the outbox is private: as root, Postgres runs as another user and must be able to enter the home.
  makeDataFolder(home.root)
  await mkdir(home.outbox, { recursive: true, mode: 0o700 })
  // Numbered after the last one waiting, because a clock can step back.
  const last = Number.parseInt((await outboxFiles(home)).at(-1) ?? '') || 0
  const file = path.join(home.outbox, `${String(last + 1).padStart(9, '0')}-${crypto.randomUUID()}.json`)
  await writeWhole(file, JSON.stringify(message))
  await using folder = await open(home.outbox)
  await folder.sync()
}

/**
 * Hands over each message, oldest first, and then deletes it. When `insert` throws, that message and the later
 * ones stay. A file that holds no message is renamed to `.damaged`.
 */
export async function drainOutbox(
  home: Home,
  insert: (message: OutboxEntry) => Promise<void>,
): Promise<void> {
  for (const name of await outboxFiles(home)) {
    const file = path.join(home.outbox, name)
    const text = await readUnlessTaken(file)
    if (text === null) continue
    const message = parseJsonAs(OutboxEntry, text)
    if (!message) {
      await rename(file, `${file}.damaged`)
      continue
    }
    // From here on it can no longer be withdrawn.
    const claimed = file.endsWith(CLAIMED) ? file : file.replace(/\.json$/, CLAIMED)
    if ((await unlessMissing(rename(file, claimed))) === null) continue
    await insert(message)
    await rm(claimed, { force: true })
  }
}

/** What can still be withdrawn, oldest first. */
export async function readOutbox(home: Home): Promise<{ file: string; message: OutboxEntry }[]> {
  const waiting = []
  for (const file of (await outboxFiles(home)).filter((name) => !name.endsWith(CLAIMED))) {
    const message = parseJsonAs(OutboxEntry, (await readUnlessTaken(path.join(home.outbox, file))) ?? '')
    if (message) waiting.push({ file, message })
  }
  return waiting
}

/** False if the server has taken it. */
export async function takeFromOutbox(home: Home, file: string): Promise<boolean> {
  return (await unlessMissing(unlink(path.join(home.outbox, file)))) !== null
}

const readUnlessTaken = (file: string): Promise<string | null> => unlessMissing(readFile(file, 'utf8'))

export async function outboxFiles(home: Home): Promise<string[]> {
  return (await namesIn(home.outbox)).filter((name) => name.endsWith('.json')).toSorted()
}
