import { destination, type Logger, pino } from 'pino'
import pretty from 'pino-pretty'

export type { Logger }

/** Logs go to standard error: readable lines on a terminal, JSON anywhere else. */
export function createLog(level: string): Logger {
  // Synchronous, so that the last lines before an exit are not lost.
  const stderr = destination({ dest: 2, sync: true })
  // Writing to a terminal that was closed fails, and the server must still stop in good order.
  stderr.on('error', () => {})
  const stream = process.stderr.isTTY
    ? pretty({ destination: stderr, singleLine: true, translateTime: 'SYS:HH:MM:ss' })
    : stderr
  return pino({ level, base: null }, stream)
}
