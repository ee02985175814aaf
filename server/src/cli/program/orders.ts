import type { Command } from 'commander'
import type { CouncilOptions } from '../commands/council.ts'
import type { OrderOptions } from '../commands/order.ts'
import type { StatusOptions } from '../commands/status.ts'
import type { Format } from '../terminal/print.ts'
import { examples, EXIT_CODES } from './help.ts'
import { parseId, parseName, parseTokens } from './values.ts'

export function declareOrders(program: Command): void {
  program
    .command('council')
    .description('Ask the officers what to do next')
    .argument('[question...]', 'what they should consider')
    .option('--project <name>', 'the project to consider')
    .option('--json', 'print JSON lines and ask nothing')
    .action(async (words: string[], options: CouncilOptions) =>
      (await import('../commands/council.ts')).council(words, options),
    )

  program
    .command('order')
    .description('Give an order and follow it. Ctrl-C only stops following')
    .argument('[text...]', 'the order; standard input when left out')
    .option('--project <name>', 'the project to work in', parseName)
    .option('--budget <tokens>', "the whole run's budget, such as 500k or 1.5m", parseTokens)
    .option('--no-follow', 'return once the order is taken')
    .option('--json', 'print one JSON object a line')
    // An order may begin with a dash.
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples(
        'order "Build a to-do list web app"',
        'order --project shop --budget 1.5m "Add a search box"',
        'order --no-follow < specification.md',
      ),
    )
    .addHelpText('after', EXIT_CODES)
    .action(async (words: string[], options: OrderOptions) =>
      (await import('../commands/order.ts')).order(words, options),
    )

  program
    .command('follow')
    .description('Follow a run from its beginning to its end')
    .argument('<run>', "the run's number", parseId)
    .option('--json', 'print one JSON object a line')
    .addHelpText('after', EXIT_CODES)
    .action(async (run: number, options: Format) =>
      (await import('../commands/follow.ts')).follow(run, options),
    )

  program
    .command('reply')
    .description(
      "Answer the CEO's question, amend a live run, or follow up on an ended one. In a terminal session, answer a mail",
    )
    .usage('[options] <run> [text...]')
    .argument(
      '[words...]',
      "the run's number, or in a session the mail's, then the reply; standard input when left out",
    )
    .option('--session <name>', 'answer as this terminal session; ECHELON_SESSION by default')
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples('reply 4 "Use SQLite, not Postgres"', 'reply --session shop 12 "The tests pass"'),
    )
    .action(async (words: string[], options: { session?: string }) =>
      (await import('../commands/reply.ts')).reply(words, options),
    )

  program
    .command('status')
    .description('List the live runs and the latest ended ones')
    .option('--all', 'list every run')
    .option('--json', 'print JSON')
    .action(async (options: StatusOptions) => (await import('../commands/status.ts')).status(options))

  program
    .command('show')
    .description("Show a run's chain of command, tasks, checks, files and model calls")
    .argument('<run>', "the run's number", parseId)
    .option('--json', 'print JSON')
    .addHelpText('after', examples('show 4', 'show 4 --json'))
    .action(async (run: number, options: Format) => (await import('../commands/show.ts')).show(run, options))
}
