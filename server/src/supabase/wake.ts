// Realtime only wakes the server. What there is to do is always read from the database.
import { REALTIME_SUBSCRIBE_STATES } from '@supabase/supabase-js'
import type { Logger } from 'pino'
import { connect, type SupabaseAddress } from './address.ts'

const RESUBSCRIBE_MS = 2000

/** Calls `wake` for each message from the chairman, and whenever some may have been missed. */
export function wakeOnMessages(address: SupabaseAddress, log: Logger, wake: () => void): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined
  let leave = subscribe()

  function subscribe(): () => Promise<void> {
    const client = connect(address)
    let wanted = true
    const filter = 'msg_type=in.(user_message,mail,decision,control)'
    client
      .channel('inbox')
      .on('postgres_changes', { event: 'INSERT', schema: 'public', table: 'messages', filter }, wake)
      // Hosted Realtime may say SUBSCRIBED seconds before events flow, and says so here when they do.
      .on('system', {}, wake)
      .subscribe((status) => {
        if (!wanted) return
        if (status === REALTIME_SUBSCRIBE_STATES.SUBSCRIBED) return wake()
        // A channel that the other side has closed stays closed, so it is made anew.
        log.warn({ status }, 'Realtime is down. Messages are found by the sweep meanwhile.')
        void leave()
        timer = setTimeout(() => (leave = subscribe()), RESUBSCRIBE_MS)
      })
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
