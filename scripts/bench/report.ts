import { table } from '../../server/src/cli/terminal/layout.ts'
import type { Figure } from './suite.ts'

const COLUMNS: Record<string, (figure: Figure) => string | undefined> = {
  Measure: ({ name }) => name,
  Measured: ({ measured }) => measured,
  Beside: ({ peer }) => peer,
  Ratio: ({ ratio }) => ratio,
  Target: ({ target }) => target,
  Met: ({ met }) => (met === null ? undefined : met ? '✓' : '✗'),
}

/** The figures as a table. A column that none of them fills is left out. */
export function report(figures: Figure[], { markdown }: { markdown?: boolean }): string {
  const columns = Object.entries(COLUMNS).filter(([, cell]) => figures.some(cell))
  const head = columns.map(([heading]) => heading)
  const rows = figures.map((figure) => columns.map(([, cell]) => cell(figure) ?? ''))
  if (!markdown) return table([head, ...rows])
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')
}
