// Answers the control `pr`.
import { textsOf } from '../domain/problem.ts'
import { type PrAnswer, PrPayload } from '../domain/projects/pull-request.ts'
import { prInBoth } from '../domain/text/pull-request.ts'
import { Refusal } from '../runtime/changes/refusal.ts'
import { tell } from '../runtime/tell.ts'
import { changeOfRun } from '../store/changes.ts'
import { Outage } from '../store/database.ts'
import { findMessage } from '../store/messages.ts'
import { deletePrRequest } from '../store/pull-requests.ts'
import { publish, type PublishParts } from './publish.ts'
import { PrRefusal } from './refusal.ts'

export async function answerRequest(parts: PublishParts, id: number): Promise<void> {
  const { core } = parts
  const parent = await findMessage(core.database, id)
  const run = parent?.run_id ?? 0
  const carryOut = async (): Promise<Parameters<typeof tell>[2]> => {
    const change = await changeOfRun(core.database, run)
    if (!change) throw new Refusal((say) => say.noChange(run))
    const { wording, ...answer } = await publish(parts, change, PrPayload.parse(parent?.payload))
    return { run, parent, texts: prInBoth(wording), payload: { action: 'pr', ...answer } satisfies PrAnswer }
  }
  const news = await carryOut().catch((error: unknown) => {
    if (error instanceof Outage || parts.closing.aborted) throw error
    const leaving = error instanceof PrRefusal ? error.leaving : null
    const payload: PrAnswer = { action: 'pr', done: false, url: null, leaving }
    return { run, parent, texts: textsOf(error), payload, isFault: true }
  })
  await core.database.transaction(async (sql) => {
    await deletePrRequest(sql, id)
    await tell(core, sql, news)
  })
}
