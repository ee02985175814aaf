import { db } from '../../data/client.ts'
import { agents } from '../../data/live.ts'
import { readRows, rowsOf } from '../../data/pages.ts'
import type { Taken } from '../../data/answers.ts'
import { readProjectNames } from '../../data/projects.ts'
import { nameOf } from '../../words.ts'

interface AddressBook {
  recipients: { key: string; name: string }[]
  projects: string[]
}

export async function readAddressBook(signal: AbortSignal): Promise<AddressBook> {
  const [terminals, projects] = await Promise.all([
    readRows<{ key: string; name: string }>(
      () => db.from('sessions').select('key, name').match({ kind: 'terminal', state: 'open' }).order('key'),
      signal,
    ),
    readProjectNames(signal),
  ])
  return {
    recipients: [...agents.value.map(({ id }) => ({ key: id, name: nameOf(id) })), ...terminals],
    projects,
  }
}

/** The server knows an agent by its id or its stored name, and the page may show that name translated. */
export function addressOf(typed: string): string {
  return agents.value.find(({ id }) => nameOf(id) === typed.trim().normalize())?.id ?? typed.trim()
}

/** The id of the mail that the server made of a message. */
export async function postedAs(message: number): Promise<Taken<number> | undefined> {
  const [mail] = await rowsOf<{ id: number }>(
    db.from('mail').select('id').eq('message_id', message).order('id').limit(1),
  )
  return mail && { result: mail.id }
}

/** A call of a run takes no mail once it has ended, so its agent is written to. */
export const addresseeOf = (session: string): string => session.replace(/#[^/]*$/, '')
