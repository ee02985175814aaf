import PQueue from 'p-queue'

export interface Coalesced {
  /** Has the work run soon. Requests made while it runs lead to one more run. */
  request: () => void
  /** Waits for a run in progress, and takes no more requests. */
  close(): Promise<void>
}

export function coalesce(work: () => Promise<void>, onError: (error: unknown) => void): Coalesced {
  const queue = new PQueue({ concurrency: 1 })
  let closed = false
  return {
    request() {
      if (!closed && queue.size === 0) queue.add(work).catch(onError)
    },
    close() {
      closed = true
      return queue.onIdle()
    },
  }
}
