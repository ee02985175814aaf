// Rows that a view reads for itself, because Realtime does not keep them.
import { useEffect, useState } from 'preact/hooks'
import { catchUps } from '../../data/live.ts'

export interface Reading<Value> {
  /** The last value read. It stays on the screen while a newer one is on its way. */
  value: Value | undefined
  /** Why the last attempt failed. */
  problem: string | null
  retry: () => void
}

/** Reads again when `inputs` change and when the page has caught up. An overtaken answer is dropped. */
export function useReading<Value>(
  read: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): Reading<Value> {
  const [state, setState] = useState<Omit<Reading<Value>, 'retry'>>({ value: undefined, problem: null })
  const [attempt, setAttempt] = useState(0)
  useEffect(() => {
    const overtaken = new AbortController()
    const { signal } = overtaken
    setState(({ value }) => ({ value, problem: null }))
    read(signal).then(
      (value) => signal.aborted || setState({ value, problem: null }),
      ({ message }: Error) => signal.aborted || setState({ value: undefined, problem: message }),
    )
    return () => overtaken.abort()
  }, [...inputs, attempt, catchUps.value])
  return { ...state, retry: () => setAttempt(attempt + 1) }
}

interface Query<Row> {
  range(from: number, to: number): Query<Row>
  abortSignal(signal: AbortSignal): Query<Row>
  retry(enabled: boolean): Query<Row>
  then: PromiseLike<{ data: Row[] | null; error: { message: string } | null }>['then']
}

/** Supabase answers with at most this many rows. */
const CAP = 1000

/** The first `limit` rows of an ordered query, however many requests that takes. */
export async function readRows<Row>(
  query: () => Query<Row>,
  signal: AbortSignal,
  limit = Infinity,
): Promise<Row[]> {
  const rows: Row[] = []
  while (rows.length < limit) {
    const wanted = Math.min(CAP, limit - rows.length)
    // The view says at once that it failed, and offers to try again.
    const { data, error } = await query()
      .range(rows.length, rows.length + wanted - 1)
      .abortSignal(signal)
      .retry(false)
    if (error) throw new Error(error.message)
    // A short page is not the end: a project may have lowered its cap.
    if (!data?.length) break
    rows.push(...data)
  }
  return rows
}
