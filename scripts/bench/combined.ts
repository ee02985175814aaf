// Several suites as one, with all their options. `--only` chooses among all their parts.
import { Command, Option } from 'commander'
import { warn } from '../../server/src/cli/terminal/print.ts'
import { NoClone } from '../rig/public-clone.ts'
import type { Figure, Suite } from './suite.ts'

export function combined(description: string, suites: Record<string, Suite>): Suite {
  const members = Object.entries(suites).map(([name, suite]) => {
    const own = new Command()
    suite.declare(own)
    const parts = own.options.find(({ long }) => long === '--only')?.argChoices ?? [name]
    return { name, suite, parts, options: own.options }
  })
  const all = members.flatMap(({ parts }) => parts)

  return {
    declare(command) {
      command
        .description(description)
        .addOption(new Option('--only <parts...>', 'the parts to measure').choices(all).default(all, 'all'))
      for (const option of members.flatMap(({ options }) => options))
        if (!command.options.some(({ long }) => long === option.long)) command.addOption(option)
    },

    async measure(command, signal) {
      const { only } = command.opts<{ only: string[] }>()
      const figures: Figure[] = []
      for (const { name, suite, parts } of members) {
        if (!parts.some((part) => only.includes(part))) continue
        try {
          figures.push(...(await suite.measure(command, signal)))
        } catch (error) {
          if (!(error instanceof NoClone)) throw error
          warn(error.message)
          figures.push({ name, measured: 'not measured', target: '', met: false })
        }
      }
      return figures
    },
  }
}
