import { reachCompany } from '../company/reach.ts'
import { readRun } from '../company/runs.ts'
import { awaitRunId, sendReply } from '../company/send.ts'
import { readOrderText } from '../terminal/order-text.ts'
import { print } from '../terminal/print.ts'

export async function reply(id: number, words: string[]): Promise<void> {
  const text = await readOrderText(words)
  const db = await reachCompany()
  const message = await sendReply(db, await readRun(db, id), text)

  const taker = await awaitRunId(db, message.id)
  if (taker === null) return print('The reply is stored, and waits for a server to read it.')
  const said = taker === id ? `Sent to run ${id}` : `Run ${id} has ended, so the reply opens run ${taker}`
  print(`${said}. Follow it with: echelon follow ${taker}`)
}
