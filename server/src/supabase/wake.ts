// Realtime only wakes the server. What there is to do is always read from the database.
import { REALTIME_SUBSCRIBE_STATES } from '@supabase/supabase-js'
import type { Logger } from 'pino'
import { connect, type SupabaseAddress } from './address.ts'

const RESUBSCRIBE_MS = { first: 2000, longest: 30_000 }

/** Calls `wake` for each message from the chairman, and whenever some may have been missed. */
export function wakeOnMessages(address: SupabaseAddress, log: Logger, wake: () => void): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined
  let pause = RESUBSCRIBE_MS.first
  let leave = subscribe()

  function subscribe(): () => Promise<void> {
    const client = connect(address)
    let wanted = true
    const filter = 'msg_type=in.(user_message,mail,decision,control)'
    client
      .channel('inbox')
      .on('postgres_changes', { event: 'INSERT', schema: 'public', table: 'messages', filter }, wake)
      // Hosted Realtime says SUBSCRIBED first, and only here whether events will flow.
      .on('system', {}, ({ status, message }: { status: string; message: string }) => {
        if (status !== 'ok') return renew(message)
        pause = RESUBSCRIBE_MS.first
        wake()
      })
      .subscribe((status) => (status === REALTIME_SUBSCRIBE_STATES.SUBSCRIBED ? wake() : renew(status)))

    /** A channel that the other side has closed or refused stays so, and is made anew. */
    function renew(status: string): void {
      if (!wanted) return
      log.warn({ status }, 'Realtime is down. Messages are found by the sweep meanwhile.')
      void leave()
      timer = setTimeout(() => (leave = subscribe()), pause)
      pause = Math.min(2 * pause, RESUBSCRIBE_MS.longest)
    }

    return async () => {
      wanted = false
      await client.removeAllChannels()
      await client.realtime.disconnect()
    }
  }

  return () => {
    clearTimeout(timer)
    return leave()
  }
}
