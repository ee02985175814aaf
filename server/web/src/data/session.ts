import { signal } from '@preact/signals'
import { isAuthRetryableFetchError } from '@supabase/supabase-js'
import { unsubscribe } from '../pwa/subscription.ts'
import { connect, db, SESSION_KEY } from './client.ts'

export type Obstacle = 'no_link' | 'bad_link' | 'rate_limit' | 'unreachable' | 'not_chairman'

export const session = signal<'opening' | 'signed_in' | Obstacle>('opening')

export function tokenOf(link: string): string | undefined {
  return /#login=([^&\s]+)/.exec(link)?.[1]
}

/** The token leaves the address at once, so that it stays out of history and bookmarks. */
function takeToken(): string | undefined {
  const token = tokenOf(location.hash)
  if (token) history.replaceState(null, '', `${location.pathname}${location.search}`)
  return token
}

/** Read from storage, because asking supabase-js would wait for a server that may be away. */
const hasSession = (): boolean => localStorage.getItem(SESSION_KEY) !== null

export async function signIn(token: string): Promise<void> {
  const { error } = await db.auth.verifyOtp({ token_hash: token, type: 'magiclink' })
  if (!error || hasSession()) session.value = 'signed_in'
  else if (error.status === 429) session.value = 'rate_limit'
  else session.value = isAuthRetryableFetchError(error) ? 'unreachable' : 'bad_link'
}

export async function signOut(): Promise<void> {
  // A device that has signed out must get no more notifications.
  const told = unsubscribe()
    .catch(console.warn)
    .then(() => db.auth.signOut({ scope: 'local' }))
  await Promise.race([told, new Promise((resolve) => setTimeout(resolve, 3000))])
  // It is left behind when the server cannot be reached.
  localStorage.removeItem(SESSION_KEY)
  location.reload()
}

export async function openSession(): Promise<void> {
  const token = takeToken()
  try {
    await connect()
  } catch {
    session.value = 'unreachable'
    return
  }
  db.auth.onAuthStateChange((event) => {
    // A reload is the sure way to forget every row.
    if (event === 'SIGNED_OUT' && session.value === 'signed_in') location.reload()
    if (event === 'SIGNED_IN') session.value = 'signed_in'
  })
  addEventListener('hashchange', () => {
    const pasted = takeToken()
    if (pasted) void signIn(pasted)
  })
  if (token) await signIn(token)
  else session.value = hasSession() ? 'signed_in' : 'no_link'
}
