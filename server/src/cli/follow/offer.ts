// An order that is given while a question is open may be its answer.
import type { Config } from '../../config/config.ts'
import type { OutboxEntry } from '../../config/outbox.ts'
import type { RunRow } from '../../domain/company/rows.ts'
import { Problem } from '../../domain/problem.ts'
import { asksQuestion } from '../../domain/shown/run.ts'
import { unlessUnreachable } from '../company/query.ts'
import { reachCompany } from '../company/reach.ts'
import { readLiveRuns } from '../company/runs.ts'
import { sendReply } from '../company/send.ts'
import { oneLine } from '../terminal/clean.ts'
import { canAsk } from '../terminal/confirm.ts'
import { print, warn } from '../terminal/print.ts'
import { followOrder } from './follow-order.ts'

/** True once the words have gone to a question instead. Off a terminal they stay an order, and the question is named. */
export async function offerAsAnswer(config: Config, order: OutboxEntry, follow: boolean): Promise<boolean> {
  const db = await unlessUnreachable(reachCompany(config))
  const live = (db && (await unlessUnreachable(readLiveRuns(db)))) ?? []
  const asking = live.filter(asksQuestion)
  if (!db || asking.length === 0) return false
  if (!canAsk()) {
    for (const { id } of asking)
      warn(`This is a new order. Run ${id} still waits for an answer: echelon reply ${id} "your answer"`)
    return false
  }

  const run = await choose(asking)
  if (!run) return false
  await sendReply(db, run, order.content, order.files)
  if (follow) process.exitCode = await followOrder(db, run.message_id, {})
  else print(`Sent to run ${run.id}. Follow it with: echelon follow ${run.id}`)
  return true
}

async function choose(asking: RunRow[]): Promise<RunRow | undefined> {
  const { isCancel, select } = await import('@clack/prompts')
  const options = [
    ...asking.map(({ id, title }) => ({ value: id, label: `Answer run ${id}: ${oneLine(title)}` })),
    { value: 0, label: 'Send as a new order' },
  ]
  const picked = await select({ message: 'Is this your answer to a question?', options })
  if (isCancel(picked)) throw new Problem('Nothing was sent.')
  return asking.find(({ id }) => id === picked)
}
