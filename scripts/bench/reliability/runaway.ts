import { type Company, temporaryCompany } from '../../rig/company.ts'
import { until } from '../../rig/until.ts'
import type { Figure } from '../suite.ts'
import { BUDGET, type OpenSource, type Source } from './sources.ts'

const TARGET_PERCENT = 155

export async function measureRunaway(open: OpenSource, signal: AbortSignal): Promise<Figure[]> {
  await using company = await temporaryCompany('bench', {})
  await using source = await open(company)
  await company.start()
  const figures: Figure[] = []
  for (const server of ['up', 'killed'] as const) {
    const percent = (100 * (await runAway(company, source, server, signal))) / BUDGET
    figures.push({
      name: `Runaway call, ${source.name}, server ${server}`,
      measured: `${percent.toFixed(1)}% of budget`,
      target: `${TARGET_PERCENT}% or less`,
      met: percent <= TARGET_PERCENT,
    })
  }
  return figures
}

/** The run's tokens as their source counted them, not as Echelon did. */
async function runAway(
  company: Company,
  source: Source,
  server: 'up' | 'killed',
  signal: AbortSignal,
): Promise<number> {
  const before = source.tokens()
  const spent = (): number => source.tokens() - before
  const run = await company.order('Run away', { budget_tokens: BUDGET })
  await company.decide(run)
  await until(() => signal.aborted || spent() > BUDGET / 10)
  if (server === 'killed') await company.stop('SIGKILL')
  await until(() => signal.aborted || !source.isStreaming())
  signal.throwIfAborted()
  if (server === 'killed') await company.start()

  const { payload } = await company.request(run)
  if (payload.kind !== 'andon' || spent() < BUDGET)
    throw new Error(`The call ended for another reason: ${JSON.stringify(payload)}`)
  return spent()
}
