import { billingLines } from '../../domain/text/billing.ts'
import { counted, figure } from '../../domain/text/numbers.ts'
import type { Progress } from '../../eval/context.ts'
import type { Cost } from '../../eval/cost.ts'
import { SKIP_TEXT } from '../../eval/orders.ts'
import type { Arm, Trial } from '../../eval/record.ts'
import type { Estimate } from '../../eval/statistics.ts'
import type { Comparison, Measure, Summary } from '../../eval/summary.ts'
import { oneLine, spelledOut } from '../terminal/clean.ts'
import { paragraphs, section, table } from '../terminal/layout.ts'

const ARM_NAMES: Record<Arm, string> = { company: 'The company', alone: 'One worker alone' }

const count = (value: number): string => figure(Math.round(value))
const percent = (value: number): string => `${Math.round(100 * value)}%`
const tenths = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: 1 })

const ROWS: Record<Measure, [label: string, format: (value: number) => string]> = {
  truly_done: ['Truly done', percent],
  falsely_done: ['Falsely done', percent],
  tokens: ['Tokens an order', count],
  calls: ['Calls an order', tenths],
  seconds: ['Seconds an order', tenths],
}

export function costText(cost: Cost): string {
  const { setup, checks, trials, finished, likely_tokens: likely } = cost
  const commands = [...(setup ? [`setup: ${setup}`] : []), ...checks.map((check) => `check: ${check}`)]
  const ranks = Map.groupBy(Object.entries(cost.models), ([, model]) => model)
  const models = [...ranks].map(([model, of]) => `${model} (${of.map(([rank]) => rank).join(', ')})`)
  return paragraphs(
    `An eval of ${cost.repository}, kept in ${cost.folder}.`,
    section('It runs these in the sandbox, on earlier commits:', commands.map(spelledOut)),
    trials === 0
      ? `It calls no model.${finished > 0 ? ` Finished: ${counted(finished, 'trial')}.` : ''}`
      : section('It calls your models, and approves their plans unread:', [
          ...models,
          ...billingLines('en', cost.billing),
          `Up to ${counted(trials, 'trial')}, each stopped at ${count(cost.tokens)} tokens or ${counted(cost.minutes, 'minute')}: at most ${count(cost.most_tokens)} tokens.`,
          ...(likely === null
            ? []
            : [`At the rate of the ${count(finished)} finished, about ${count(likely)}.`]),
        ]),
  )
}

export function progressText(progress: Progress): string {
  if (progress.type === 'waiting')
    return `Waiting, which counts against nobody. ${oneLine(progress.detail, 400)}`
  const id = progress.commit.slice(0, 7)
  switch (progress.type) {
    case 'skipped':
      return `${id}  skipped, as ${SKIP_TEXT[progress.cause]}: ${oneLine(progress.subject, 80)}`
    case 'order':
      return `${id}  makes an order: ${oneLine(progress.message.split('\n')[0] ?? '', 80)}`
    case 'begun':
      return `${id}  ${ARM_NAMES[progress.arm]} begins`
    case 'trial': {
      const figures = `${count(progress.tokens)} tokens, ${counted(progress.calls, 'call')}, ${count(progress.seconds)} s`
      const why = progress.outcome === 'done' ? '' : `\n         ${oneLine(progress.reason, 200)}`
      return `${id}  ${ARM_NAMES[progress.arm]}: ${verdictOf(progress)} (${figures})${why}`
    }
  }
}

function verdictOf({ outcome, passed }: Trial): string {
  if (outcome === 'done') return passed ? 'truly done' : 'falsely done'
  return `not done, ${outcome.replaceAll('_', ' ')}${passed ? ', though the hidden check passes' : ''}`
}

export function summaryText({ orders, measures, spent }: Summary, arms: Arm[]): string {
  const isCompared = arms.length > 1
  const rows = Object.entries(ROWS).flatMap(([name, [label, format]]) => {
    const figures = measures[name as Measure]
    if (!figures) return []
    const cells = arms.map((arm) => estimateText(figures[arm], format))
    return [[label, ...cells, ...(figures.comparison ? [comparisonText(figures.comparison)] : [])]]
  })
  const heading = [
    counted(orders, 'order'),
    ...arms.map((arm) => ARM_NAMES[arm]),
    ...(isCompared ? ['Difference'] : []),
  ]
  const price =
    spent.cost_usd === null ? '' : `, $${spent.cost_usd.toFixed(2)} where the provider named a price`
  return paragraphs(
    table([heading, ...rows]),
    `In brackets are 95% intervals. Spent: ${count(spent.tokens)} tokens${price}.`,
    conclusion(measures.truly_done?.comparison),
  )
}

function estimateText(estimate: Estimate | undefined, format: (value: number) => string): string {
  if (!estimate) return ''
  const { value, interval } = estimate
  return interval ? `${format(value)} (${interval.map(format).join(' to ')})` : format(value)
}

function comparisonText({ higher, p }: Comparison): string {
  if (!higher) return 'cannot tell'
  return `higher ${higher === 'alone' ? 'alone' : 'with the company'} (p ${p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`})`
}

function conclusion(comparison: Comparison | null | undefined): string | null {
  if (!comparison) return null
  const { pairs, higher } = comparison
  const split = `Only the company truly did ${counted(pairs.company, 'order')}, and only the worker alone ${pairs.alone}.`
  if (higher) return `${ARM_NAMES[higher]} truly does more of this repository's orders. ${split}`
  return `This sample cannot tell which truly does more. ${split}\nTelling takes at least 6 orders on which they differ. A higher --orders adds to these results.`
}
