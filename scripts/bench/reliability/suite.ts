import { print } from '../../../server/src/cli/terminal/print.ts'
import { parseCount } from '../../rig/command-line.ts'
import type { Figure, Suite } from '../suite.ts'
import { measureIdle } from './idle.ts'
import { measureRunaway } from './runaway.ts'
import { measureScram } from './scram.ts'
import { claudeSource, commandSource } from './sources.ts'

export const reliability: Suite = {
  declare(command) {
    command
      .description('how soon a runaway call and a SCRAM stop, and what an idle company spends')
      .option('--idle-minutes <number>', 'how long to stay idle; 0 leaves it out', parseCount, 10)
  },

  async measure(command, signal) {
    const { idleMinutes } = command.opts<{ idleMinutes: number }>()
    const failed = new AbortController()
    const either = AbortSignal.any([signal, failed.signal])
    // The idle company waits beside the others. If one part fails, the other is stopped and cleared away first.
    const parts = [measureStops(either), measureIdle(idleMinutes, either)]
    await Promise.all(parts.map((part) => part.catch((error: unknown) => failed.abort(error))))
    either.throwIfAborted()
    return (await Promise.all(parts)).flat()
  },
}

async function measureStops(signal: AbortSignal): Promise<Figure[]> {
  const figures: Figure[] = []
  const parts = [
    () => measureRunaway(commandSource, signal),
    () => measureRunaway(claudeSource, signal),
    () => measureScram(signal),
  ]
  for (const part of parts) {
    const measured = await part()
    for (const figure of measured) print(`${figure.name}: ${figure.measured}`, 'dim')
    figures.push(...measured)
  }
  return figures
}
