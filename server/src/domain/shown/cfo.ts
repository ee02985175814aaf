// The CFO's report in words, for the server's console and the command line.
import type { Breakdown, CfoReport, Sum } from '../company/cfo.ts'
import { figure } from '../text/numbers.ts'
import { costText } from './figures.ts'

const usd = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 0.01 ? 4 : 2)}`

export function percent(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${figure(Math.round(100 * share))}%`
}

export const priceText = (sum: Sum): string => costText('en', sum, usd)

export function totalText({ total, agents: [top] }: Breakdown): string {
  if (!top) return 'Nothing was spent.'
  const spender = `Top spender: ${top.agent_id}, with ${percent(top.share)} of the tokens.`
  return `${figure(total.tokens)} tokens, cost ${priceText(total)}. ${spender}`
}

export function comparisonText({ average }: CfoReport): string {
  if (!average) return 'There is no earlier run to compare with.'
  const { runs, tokens, cost_usd: cost, tokens_change, cost_change } = average
  const earlier = runs === 1 ? 'the run before' : `the average of the ${runs} runs before`
  const figures = `${figure(tokens)} tokens, cost ${cost === null ? 'unknown' : usd(cost)}`
  const changes = `tokens ${signed(tokens_change)}, cost ${cost_change === null ? 'not comparable' : signed(cost_change)}`
  return `Against ${earlier} (${figures}): ${changes}.`
}

export function cfoLine(report: CfoReport): string {
  const shares = report.agents.map(({ agent_id, share }) => `${agent_id} ${percent(share)}`).join(', ')
  return `CFO: ${totalText(report)} Shares: ${shares}. ${comparisonText(report)}`
}

export function signed(change: number): string {
  return change.toLocaleString('en-US', { style: 'percent', signDisplay: 'exceptZero' })
}
