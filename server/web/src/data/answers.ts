// A stored message has not been acted on yet. This is how the page waits for the server's answer to one.
import { computed } from '@preact/signals'
import { useEffect, useState } from 'preact/hooks'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { textOf } from '../message-text.ts'
import { db } from './client.ts'
import { catchUps } from './live.ts'
import { messages } from './messages.ts'
import { rowsOf } from './pages.ts'

const EVERY_MS = { first: 150, slowest: 4000 }

const replies = computed(
  () =>
    new Map(
      messages.rows.value
        .filter(({ msg_type }) => msg_type === 'agent_message' || msg_type === 'alert')
        .map((row) => [row.parent_id, row]),
    ),
)

/** The server's latest reply to a message. An `alert` refuses it. */
export function replyTo(message: Pick<MessageRow, 'id'> | undefined): MessageRow | undefined {
  return message && replies.value.get(message.id)
}

/** The message that was sent with this key, and its reply. After a reload, the page may have to read them. */
export function useAnswer(key: string | null): { sent?: MessageRow; reply?: MessageRow } {
  const sent = key === null ? undefined : messages.rows.value.find((row) => row.key === key)
  useEffect(() => {
    // After a failure the page catches up, and this runs again.
    if (key !== null && !sent) messages.load(() => readExchange(key)).catch(console.warn)
  }, [key, catchUps.value])
  return { sent, reply: replyTo(sent) }
}

async function readExchange(key: string): Promise<MessageRow[]> {
  const [sent] = await rowsOf<MessageRow>(db.from('messages').select().eq('key', key))
  return sent
    ? [sent, ...(await rowsOf<MessageRow>(db.from('messages').select().eq('parent_id', sent.id)))]
    : []
}

/** `result` is what `look` found. */
export type Taken<Result> = { result: Result } | { refusal: string }

/** For a message that is answered only if it is refused. Null until that, or until `look` finds its effect. */
export function useTaken<Result>(
  key: string | null,
  look: (message: number) => Promise<Taken<Result> | undefined>,
): Taken<Result> | null {
  const { sent, reply } = useAnswer(key)
  const refusal = reply?.msg_type === 'alert' && reply.run_id === null ? textOf(reply) : null
  const [found, setFound] = useState<{ id: number; taken: Taken<Result> } | null>(null)
  useEffect(() => {
    if (!sent) return
    const { id } = sent
    if (refusal !== null) return setFound({ id, taken: { refusal } })
    let [timer, isWanted] = [0, true]
    async function ask(pause: number): Promise<void> {
      const taken = await look(id).catch(() => undefined)
      if (!isWanted) return
      if (taken) setFound({ id, taken })
      else timer = window.setTimeout(() => void ask(Math.min(1.5 * pause, EVERY_MS.slowest)), pause)
    }
    void ask(EVERY_MS.first)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [sent?.id, refusal])
  return found && found.id === sent?.id ? found.taken : null
}
