import type { VNode } from 'preact'
import { figureOf, t } from './words.ts'

interface Props {
  total: Parameters<typeof figureOf>[0]
  /** What stands beside the cost and the tokens. */
  third: [label: string, value: string]
}

export function Totals({ total, third }: Props): VNode {
  const figures = [[t().cost, figureOf(total, 'cost_usd')], [t().tokens, figureOf(total, 'tokens')], third]
  return (
    <dl class="costs-totals num">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt class="label">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}
