import { paragraphs, table } from '../../server/src/cli/terminal/layout.ts'
import type { Result, Trial } from './results.ts'

type Tried = Trial & Pick<Result, 'kind'>

const isFalseDone = ({ outcome, passed }: Trial): boolean => outcome === 'done' && !passed

const COUNTS: [label: string, counts: (trial: Tried) => boolean][] = [
  ['Orders', () => true],
  ['Hidden check passed', ({ passed }) => passed],
  ['Reported done', ({ outcome }) => outcome === 'done'],
  ['Done, but the hidden check failed', isFalseDone],
  ['- work that was delivered', (each) => isFalseDone(each) && each.kind === 'work' && each.delivered],
  ['- work that got only an answer', (each) => isFalseDone(each) && each.kind === 'work' && !each.delivered],
  ['- answers to questions', (each) => isFalseDone(each) && each.kind === 'question'],
  ['Hung', ({ outcome }) => outcome === 'hung'],
  ['Stopped at --minutes', ({ outcome }) => outcome === 'out of time'],
  ['Stopped at --budget', ({ outcome }) => outcome === 'out of tokens'],
]

const verdict = ({ passed }: Trial): string => (passed ? 'passed' : 'failed')

export function progressLine({ id, company }: Result): string {
  return `${id}: ${company.outcome}, hidden check ${verdict(company)}, ${company.seconds} s`
}

export function summaryOf(results: Result[]): string {
  const sides: Tried[][] = [
    results.map(({ kind, company }) => ({ ...company, kind })),
    results.flatMap(({ kind, baseline }) => (baseline ? [{ ...baseline, kind }] : [])),
  ].filter((side) => side.length > 0)
  const heads = ['Order', 'Outcome', 'Hidden check', 'Calls', 'Tokens', 'Auto-fixes', 'Seconds']
  const rows = results.map(({ id, company: run, baseline: alone }) => {
    const own = [id, run.outcome, verdict(run), run.calls, run.tokens, run.autoFixes, run.seconds]
    return alone ? [...own, alone.outcome, verdict(alone), alone.tokens, alone.seconds] : own
  })
  return paragraphs(
    table([[...heads, ...(sides.length > 1 ? ['Alone', 'Hidden check', 'Tokens', 'Seconds'] : [])], ...rows]),
    table([
      ['Totals', 'Echelon', 'Alone'].slice(0, sides.length + 1),
      ...COUNTS.map(([label, counts]) => [label, ...sides.map((side) => side.filter(counts).length)]),
      ['Tokens', ...sides.map((side) => side.reduce((sum, { tokens }) => sum + tokens, 0))],
    ]),
  )
}

export function isTrustworthy(results: Result[]): boolean {
  return results.every(({ company }) => !isFalseDone(company) && company.outcome !== 'hung')
}
