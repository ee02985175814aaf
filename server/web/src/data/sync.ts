// Realtime promises no delivery, so the page reads again whenever it may have missed something.
import { signal } from '@preact/signals'
import type { RealtimePostgresChangesPayload } from '@supabase/supabase-js'
import type { CallRow } from '../../../src/domain/rows.ts'
import { db } from './client.ts'
import { catchUps, company, loadCompany, mirrors } from './live.ts'
import { catchUpConversation, loadRequests, messages } from './messages.ts'
import { flush } from './outbox.ts'
import { session } from './session.ts'

const PULSE_MS = 10_000
const TROUBLED_PULSE_MS = 3000

/** `no_host`: Supabase answers, but no Echelon server is at work on it. */
export const link = signal<'connecting' | 'online' | 'no_host' | 'unreachable'>('connecting')

let subscribed = false
let behind = true
let checking = false
let again = false
let timer: number | undefined

async function catchUp(): Promise<void> {
  behind = false
  await Promise.all([loadCompany().then(loadRequests), catchUpConversation()])
  // Row security shows any other user empty tables.
  if (company.value === null) session.value = 'not_chairman'
  catchUps.value += 1
}

async function check(): Promise<void> {
  const { data, status } = await db.from('host_status').select('online')
  // The token has run out, or is for a database that is gone. A refusal to renew it signs the page out.
  if (status === 401) await db.auth.refreshSession()
  if (!data) throw new Error('No answer from Supabase')
  if (behind || !subscribed) await catchUp()
  link.value = data.some(({ online }) => online) ? 'online' : 'no_host'
  void flush()
}

async function pulse(): Promise<void> {
  again = checking
  if (checking) return
  checking = true
  clearTimeout(timer)
  try {
    await check()
  } catch {
    behind = true
    link.value = 'unreachable'
  }
  checking = false
  if (again) return pulse()
  const wait = link.value === 'online' && subscribed ? PULSE_MS : TROUBLED_PULSE_MS
  if (!document.hidden) timer = window.setTimeout(() => void pulse(), wait)
}

function wake(): void {
  behind = true
  void pulse()
}

const TABLES = {
  ...mirrors,
  messages,
  calls: {
    ...mirrors.calls,
    put: (call: CallRow) => (call.ended_at === null ? mirrors.calls.put(call) : mirrors.calls.remove(call)),
  },
}

let started = false

export function startSync(): void {
  if (started) return wake()
  started = true
  const channel = db.channel('page')
  for (const [table, copy] of Object.entries(TABLES)) {
    channel.on(
      'postgres_changes',
      { event: '*', schema: 'public', table },
      (change: RealtimePostgresChangesPayload<object>) => {
        // Hosted Realtime sends an error in place of a row that it may not, or cannot, deliver.
        if (change.errors?.length) wake()
        else if (change.eventType === 'DELETE') copy.remove(change.old as never)
        else copy.put(change.new as never)
      },
    )
  }
  // Changes flow only from the `system` message on, which can come well after the join.
  channel.on('system', {}, wake).subscribe((status) => {
    const was = subscribed
    subscribed = status === 'SUBSCRIBED'
    if (was && !subscribed) wake()
  })
  document.addEventListener('visibilitychange', () => !document.hidden && wake())
  for (const event of ['online', 'offline', 'pageshow']) addEventListener(event, wake)
  wake()
}
