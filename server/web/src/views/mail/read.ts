// Realtime does not carry mail, to save messages, so these rows are read again while they are in view.
import { useEffect, useState } from 'preact/hooks'
import type { MailRow, SessionRow } from '../../../../src/domain/office/office.ts'
import type { CallRow } from '../../../../src/domain/company/rows.ts'
import { db } from '../../data/client.ts'
import { byIds, readRows, rowsOf } from '../../data/pages.ts'
import { type Reading, useReading } from '../../data/reading.ts'

const REFRESH_MS = 4000

/** A row of the view `mail_threads`. Each state counts its mail. */
export interface Thread
  extends
    Pick<MailRow, 'chain' | 'created_at' | 'sender' | 'source' | 'recipient' | 'run_id'>,
    Record<Exclude<MailRow['state'], 'done'> | 'unanswered', number>,
    Spend {
  first_id: number
  mails: number
  preview: string
}

/** A row of the view `session_list`. */
export interface Session extends Pick<SessionRow, 'key' | 'created_at' | 'kind' | 'name' | 'state'> {
  busy: boolean
  children: number
  waiting: number
}

export type Spend = Pick<CallRow, 'tokens' | 'cost_usd'> & { estimated?: boolean }

export interface Letters {
  mail: MailRow[]
  /** From the ledger, by the id of the call. */
  calls: Map<string, Spend>
}

/** Reads again a while after each answer, and not while the page is hidden. */
export function useFreshReading<Value>(
  read: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): Reading<Value> {
  const [round, setRound] = useState(0)
  const reading = useReading(read, [...inputs, round])
  useEffect(() => {
    const again = (): void => setRound((last) => (document.hidden ? last : last + 1))
    const timer = setTimeout(again, REFRESH_MS)
    document.addEventListener('visibilitychange', again)
    return () => {
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', again)
    }
  }, [reading.value, reading.problem])
  return reading
}

export function readThreads(limit: number, signal: AbortSignal): Promise<Thread[]> {
  return readRows<Thread>(
    () => db.from('mail_threads').select().order('last_id', { ascending: false }),
    signal,
    limit,
  )
}

/** Null when there is no such mail. */
export async function readThreadOf(mail: number, signal: AbortSignal): Promise<Thread | null> {
  const [found] = await readRows<Pick<MailRow, 'chain'>>(
    () => db.from('mail').select('chain').eq('id', mail),
    signal,
    1,
  )
  if (!found) return null
  return (
    (await readRows<Thread>(() => db.from('mail_threads').select().eq('chain', found.chain), signal, 1))[0] ??
    null
  )
}

export async function readChain(chain: string, limit: number, signal: AbortSignal): Promise<Letters> {
  const mail = await readRows<MailRow>(
    () => db.from('mail').select().eq('chain', chain).order('id'),
    signal,
    limit,
  )
  return withCalls(mail, signal)
}

export function readSessions(parent: string | null, limit: number, signal: AbortSignal): Promise<Session[]> {
  return readRows<Session>(
    () =>
      db
        .from('session_list')
        .select()
        .filter('parent', parent === null ? 'is' : 'eq', parent)
        .order('created_at', { ascending: parent !== null })
        .order('key'),
    signal,
    limit,
  )
}

/** What a session has sent and been sent, newest first. */
export async function readMailOf<Row extends Pick<MailRow, 'id'>>(
  session: string,
  columns: string,
  limit: number,
  signal: AbortSignal,
): Promise<Row[]> {
  const sides = await Promise.all(
    ['sender', 'recipient'].map((side) =>
      readRows<Row>(
        () =>
          db
            .from('mail')
            .select<string, Row>(columns)
            .filter(side, 'eq', session)
            .order('id', { ascending: false }),
        signal,
        limit,
      ),
    ),
  )
  const once = new Map(sides.flat().map((mail) => [mail.id, mail]))
  return [...once.values()].toSorted((a, b) => b.id - a.id).slice(0, limit)
}

export async function withCalls(mail: MailRow[], signal: AbortSignal): Promise<Letters> {
  const ids = [...new Set(mail.flatMap(({ call_id }) => call_id ?? []))]
  const calls = await byIds(ids, (some) =>
    rowsOf<Spend & { id: string }>(
      db.from('calls').select('id, tokens, cost_usd, estimated').in('id', some).abortSignal(signal),
    ),
  )
  return { mail, calls: new Map(calls.map((call) => [call.id, call])) }
}
