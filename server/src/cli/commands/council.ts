import { reachCompany } from '../company/reach.ts'
import { send } from '../company/send.ts'
import { followOrder } from '../follow/follow-order.ts'
import type { Format } from '../terminal/print.ts'

export interface CouncilOptions extends Format {
  project?: string
}

export async function council(words: string[], options: CouncilOptions): Promise<void> {
  const db = await reachCompany()
  const content = words.join(' ').trim() || 'What should we do next?'
  const order = await send(db, { content, payload: { route: 'council', project: options.project } })
  process.exitCode = await followOrder(db, order.id, options)
}
