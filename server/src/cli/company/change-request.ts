// Asks the server to accept, discard or undo changes, and waits for its answer.
import type { SupabaseClient } from '@supabase/supabase-js'
import { loadConfig } from '../../config/config.ts'
import { MessageRow } from '../../domain/company/rows.ts'
import { Problem, Unreachable } from '../../domain/problem.ts'
import type { ChangeAction, ChangeRow } from '../../domain/projects/change.ts'
import { poll } from '../../system/poll.ts'
import { type NamedChange, readProjectOf } from './changes.ts'
import { readHosts } from './hosts.ts'
import { firstRow, unlessUnreachable } from './query.ts'
import { readCompany } from './runs.ts'
import { send } from './send.ts'

const PACE = { everyMs: 25, slowestMs: 1000 }
/** How often it asks why there is no answer yet. */
const LOOK_MS = 3000
/** Enough for a server to restart. */
const AWAY_MS = 30_000

export const STILL_STANDS =
  'The request is stored, and the server will still carry it out. "echelon changes --all" shows how it came out.'

export interface SentRequest {
  id: number
  change: ChangeRow
}

export function sendRequest(
  db: SupabaseClient,
  action: ChangeAction,
  [first, ...others]: [NamedChange, ...NamedChange[]],
): Promise<SentRequest> {
  const named = others.map(({ change, revision }) => ({ run_id: change.run_id, revision }))
  return sendAboutChange(db, action, first.change, { revision: first.revision, with: named })
}

export async function sendAboutChange(
  db: SupabaseClient,
  content: string,
  change: ChangeRow,
  payload: MessageRow['payload'],
): Promise<SentRequest> {
  // A request that waited for hours would be carried out when the user no longer expects it.
  const absence = await hostAbsence(db, change)
  if (absence) throw new Problem(`${absence} Nothing was sent. Run "echelon start" there, then try again.`)
  const { id } = await send(db, { msg_type: 'control', content, run_id: change.run_id, payload })
  return { id, change }
}

/** The server's one reply. `onWait` hears why it takes long. */
export function awaitReply(
  db: SupabaseClient,
  { id, change }: SentRequest,
  onWait: (notice: string) => void,
): Promise<MessageRow> {
  let [lookedAt, presentAt] = [Date.now(), Date.now()]
  return poll(async () => {
    const replies = db
      .from('messages')
      .select()
      .eq('parent_id', id)
      .in('msg_type', ['agent_message', 'alert'])
    const reply = await unlessUnreachable(firstRow(MessageRow, replies))
    if (reply || Date.now() - lookedAt < LOOK_MS) return reply

    lookedAt = Date.now()
    const seen = await unlessUnreachable(Promise.all([hostAbsence(db, change), readCompany(db)]))
    const [absence, company] = seen ?? ['The server does not answer.']
    if (!absence) presentAt = Date.now()
    else if (Date.now() - presentAt > AWAY_MS) throw new Unreachable(`${absence} ${STILL_STANDS}`)
    const permission = company?.requests.length
      ? ' They may wait for your permission: see "echelon status".'
      : ''
    onWait(absence ?? `Waiting for the server, which may be running checks.${permission}`)
    return null
  }, PACE)
}

/** A hosted Supabase answers though the server that has the project is stopped. */
export async function hostAbsence(db: SupabaseClient, change: ChangeRow): Promise<string | null> {
  if (!loadConfig().hosted) return null
  const [hosts, { name, host }] = await Promise.all([readHosts(db), readProjectOf(db, change.project_id)])
  const isOnline = hosts.some((each) => each.online && each.name === (host ?? each.name))
  return isOnline ? null : `Echelon is not running on ${host ?? 'the machine'}, which has ${name}.`
}
