import { styleText } from 'node:util'
import { oneLine } from './clean.ts'

const ERASE = '\r\u001B[2K'
const WRAP_OFF = '\u001B[?7l'
const WRAP_ON = '\u001B[?7h'

/** Rewrites the terminal's last line; an empty text erases it. A spinner would take Ctrl-C and exit with 0. */
export function showStatusLine(text: string): void {
  if (!process.stdout.isTTY || process.env.TERM === 'dumb') return
  process.stdout.write(text ? ERASE + WRAP_OFF + styleText('dim', oneLine(text, 200)) + WRAP_ON : ERASE)
}
