import { type Command, InvalidArgumentError } from 'commander'
import type { Format } from '../terminal/print.ts'
import { examples } from './help.ts'
import { isId } from './values.ts'

export function declareMemory(program: Command): void {
  const memory = program
    .command('memory')
    .description("List, add and withdraw the standing decisions that a project's agents are given")
    .argument('[project]', 'every project by default')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('memory', 'memory add shop "Prices are whole cents"', 'memory withdraw 3'))
    .action(async (project: string | undefined, options: Format) =>
      (await import('../commands/memory.ts')).listDecisions(project, options),
    )

  memory
    .command('add')
    .description('Add a standing decision')
    .argument('<project>')
    .argument('[text...]', 'standard input by default')
    .action(async (project: string, words: string[]) =>
      (await import('../commands/memory.ts')).addDecision(project, words),
    )

  memory
    .command('withdraw')
    .description('Withdraw a standing decision')
    .argument('<id>', "the decision's number", parseDecisionId)
    .action(async (id: number) => (await import('../commands/memory.ts')).withdrawDecision(id))
}

function parseDecisionId(text: string): number {
  if (isId(text)) return Number(text)
  throw new InvalidArgumentError('Give its number, as "echelon memory" lists it.')
}
