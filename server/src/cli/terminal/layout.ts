import stringWidth from 'fast-string-width'
import { oneLine } from './clean.ts'

const WIDEST_CELL = 300

/** Columns aligned by their width on the screen, where a Korean letter takes two. */
export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell), WIDEST_CELL)))
  const widths: number[] = []
  for (const row of cells) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))
  }
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell))
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}

export function indent(text: string, columns = 2): string {
  return text.trimEnd().replace(/^(?=.)/gm, ' '.repeat(columns))
}

/** A heading over its lines, or nothing when there are none. */
export function section(heading: string, lines: string[]): string {
  return lines.length > 0 ? `${heading}\n${indent(lines.join('\n'))}` : ''
}

export function paragraphs(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join('\n\n')
}
