// A measure as a row of the table: Echelon's figure, the other's from the same run, and their ratio.
import type { Figure } from '../suite.ts'

export interface Measure {
  name: string
  show: (value: number) => string
  /** Which way is better, as the word that follows a ratio. */
  better: 'faster' | 'smaller' | 'more'
  /** How many times better Echelon is to be. */
  target: number
}

export function compared({ name, show, better, target }: Measure, own: number, other?: number): Figure {
  const row = { name, measured: show(own), target: `${target}× ${better}` }
  if (other === undefined) return { ...row, met: null }
  const ratio = better === 'more' ? own / other : other / own
  // Rounded down, so that a near miss does not read as the target.
  const shown = (Math.floor(ratio * 10) / 10).toFixed(1)
  return { ...row, peer: show(other), ratio: `${shown}×`, met: ratio >= target }
}
