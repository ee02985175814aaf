import { type Logger, pino } from 'pino'
import pretty from 'pino-pretty'

export type { Logger }

/** Logs go to standard error: readable lines on a terminal, JSON anywhere else. */
export function createLog(level: string): Logger {
  // Synchronous, so that the last lines before an exit are not lost.
  const destination = process.stderr.isTTY
    ? pretty({ destination: 2, sync: true, singleLine: true, translateTime: 'SYS:HH:MM:ss' })
    : pino.destination({ dest: 2, sync: true })
  return pino({ level, base: null }, destination)
}
