import { hasEnded } from '../../domain/run.ts'
import { reachCompany } from '../company/reach.ts'
import { readRun } from '../company/runs.ts'
import { awaitRunOfOrder, sendReply } from '../company/send.ts'
import { readOrderText } from '../terminal/order-text.ts'
import { print } from '../terminal/print.ts'

export async function reply(id: number, words: string[]): Promise<void> {
  const text = await readOrderText(words)
  const db = await reachCompany()
  const run = await readRun(db, id)
  const message = await sendReply(db, run, text)
  if (!hasEnded(run.status)) return print(`Sent to run ${id}. Follow it with: echelon follow ${id}`)

  const next = await awaitRunOfOrder(db, message.id)
  const where = next ? `run ${next.id}. Follow it with: echelon follow ${next.id}` : 'a new run.'
  print(`Run ${id} has ended, so the reply opens ${where}`)
}
