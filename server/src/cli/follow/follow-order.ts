import type { SupabaseClient } from '@supabase/supabase-js'
import { hasEnded } from '../../domain/runs/run.ts'
import { Unreachable } from '../../domain/problem.ts'
import { awaitRunId } from '../company/send.ts'
import { EXIT } from '../exit.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'
import { showStatusLine } from '../terminal/status-line.ts'
import { liveLine } from '../views/run.ts'
import { failureTeller } from './failures.ts'
import { openPrompter } from './prompter.ts'
import { narrate, narrateJson } from './narrate.ts'
import { readSnapshot, type Snapshot } from './snapshot.ts'
import { watchOrder } from './wake.ts'

const LOST = 'The server does not answer. Still following: the run goes on when it is back.'
const UNREAD = 'The order is stored, and waits for a server to read it.'
const UNREAD_AFTER_MS = 5000

export interface FollowOptions extends Format {
  follow: boolean
}

/** Follows an order's run, or with `--no-follow` only says which run took it. */
export async function followOrName(
  db: SupabaseClient,
  order: number,
  options: FollowOptions,
  taken: (run: number) => string,
): Promise<void> {
  if (options.follow) {
    process.exitCode = await followOrder(db, order, options)
    return
  }
  const run = await awaitRunId(db, order)
  if (options.json) printJson({ type: 'order', message_id: order, run_id: run })
  else if (run) print(`${taken(run)}. Follow it with: echelon follow ${run}`)
  else print('The request is stored, and waits for a server to read it. See "echelon status".')
}

/** Follows an order's run to its end, and gives the exit code. */
export async function followOrder(db: SupabaseClient, order: number, { json }: Format): Promise<number> {
  const began = Date.now()
  const tell = json ? narrateJson : narrate
  const status = json ? () => {} : showStatusLine
  let shown: Snapshot | null = null
  let lastNotice: string | null = null

  function interrupt(): never {
    status('')
    const again = shown ? `Follow it again with: echelon follow ${shown.run.id}` : 'See "echelon status".'
    warn(`Stopped following. The run goes on. ${again}`)
    process.exit(EXIT.interrupted)
  }
  process.on('SIGINT', interrupt)
  // Nobody is reading any more, as after `| head`.
  process.stdout.on('error', () => process.exit(EXIT.interrupted))

  const tellFailures = failureTeller(db)
  const waker = watchOrder(db, order)
  const prompter = openPrompter(db, { answer: () => waker.wake(), interrupt })
  for (; ; await waker.next()) {
    const read: Snapshot | null | 'lost' = await readSnapshot(db, order, shown).catch(asLost)
    const now: Snapshot | null = read === 'lost' ? null : read
    if (await prompter.isAsking(now)) continue

    status('')
    if (now) {
      if (!json) await tellFailures(now, shown).catch(asLost)
      tell(now, shown)
      shown = now
      if (hasEnded(now.run.status)) return EXIT[now.run.status]
    }
    const notice = noticeOf(read, Date.now() - began)
    if (notice && notice !== lastNotice) warn(notice)
    lastNotice = notice

    if (now && !json) prompter.present(now)
    if (now && !(await prompter.isAsking(null))) status(liveLine(now.run, now.around))
  }
}

function asLost(error: unknown): 'lost' {
  if (error instanceof Unreachable) return 'lost'
  throw error
}

/** Why nothing is happening, if there is a reason. */
function noticeOf(read: Snapshot | null | 'lost', waitedMs: number): string | null {
  if (read === 'lost') return LOST
  if (read === null) return waitedMs > UNREAD_AFTER_MS ? UNREAD : null
  return read.advice && `The run has to wait.\n${read.advice}`
}
