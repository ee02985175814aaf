// A field test as tables, beside the one before it.
import { paragraphs, table } from '../../server/src/cli/terminal/layout.ts'
import { dollars, figure } from '../../server/src/cli/views/figures.ts'
import type { Result, Spending } from './result.ts'

type Cell = string | number

const ABSENT = '-'

export function comparisonOf(now: Result, previous: Result | null): string {
  const both = previous ? [now, previous] : [now]
  const heads = ['This run', 'Previous'].slice(0, both.length)
  const row = (label: string, cell: (result: Result) => Cell): Cell[] => [label, ...both.map(cell)]
  const namesIn = (part: (result: Result) => object): string[] => [
    ...new Set(both.flatMap((result) => Object.keys(part(result)))),
  ]
  const spent = (label: string, part: (result: Result) => Spending | undefined): Cell[] => [
    label,
    ...both.flatMap((result) => spendingCells(part(result))),
  ]

  return paragraphs(
    table([
      ['', ...heads],
      row('Started', ({ started_at }) => `${started_at.slice(0, 16).replace('T', ' ')} UTC`),
      row('Adapter', ({ subject }) => subject),
      row('Outcome', ({ outcome }) => outcome),
      row('Auto-fixes', ({ auto_fixes }) => auto_fixes),
    ]),
    table([
      ['Build', ...heads],
      ...namesIn(({ platforms }) => platforms).map((name) =>
        row(name, ({ platforms }) => platforms[name]?.result ?? ABSENT),
      ),
    ]),
    table([
      ['Agent', 'Calls', 'Tokens', 'Cost', ...(previous ? ['Previous calls', 'Tokens', 'Cost'] : [])],
      ...namesIn(({ agents }) => agents).map((name) => spent(name, ({ agents }) => agents[name])),
      spent('Total', (result) => result),
    ]),
    table([
      ['Seconds', ...heads],
      ...namesIn(({ phases }) => phases).map((name) =>
        row(name, ({ phases }) => phases[name]?.toFixed(1) ?? ABSENT),
      ),
      row('Total', ({ seconds }) => seconds.toFixed(1)),
    ]),
  )
}

function spendingCells(spending: Spending | undefined): Cell[] {
  if (!spending) return [ABSENT, ABSENT, ABSENT]
  const { calls, tokens, cost_usd } = spending
  return [calls, figure(tokens), dollars(cost_usd) || 'unknown']
}
