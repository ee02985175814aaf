import { type Command, InvalidArgumentError } from 'commander'
import type { AddOptions } from '../commands/schedule.ts'
import type { SendOptions } from '../commands/send.ts'
import type { Format } from '../terminal/print.ts'
import { examples, EXIT_CODES } from './help.ts'
import { isId, parseName, parseTokens } from './values.ts'

export function declareJobs(program: Command): void {
  declareSend(program)
  declareSchedule(program.command('schedule').description('Keep recurring orders and mail'))
  declareService(program.command('service').description('Keep the server up with launchd or systemd'))
}

function declareSend(program: Command): void {
  program
    .command('send')
    .description('Post mail to an agent or a terminal session, even while the server is stopped')
    .argument('<agent>', "an agent's id or name, or @name for a terminal session")
    .argument('[text...]', 'the mail; standard input when left out')
    .option('--project <name>', 'a project that the agent may read', parseName)
    .option('--budget <tokens>', 'the budget of the mail and all that follows from it', parseTokens)
    .option('--key <key>', 'post nothing if mail with this key was sent before', parseKey)
    .option('--wait', 'wait for the answer, and print it')
    .option('--timeout <seconds>', 'how long --wait waits', parseSeconds, 1800)
    .option('--json', 'print JSON')
    // The text may begin with a dash.
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples(
        'send cfo "Summarise this week\'s spending" --wait',
        'send cto --project shop --key nightly-42 < build.log',
      ),
    )
    .addHelpText('after', EXIT_CODES)
    .action(async (agent: string, words: string[], options: SendOptions) =>
      (await import('../commands/send.ts')).sendMail(agent, words, options),
    )
}

function declareSchedule(schedule: Command): void {
  const commands = (): Promise<typeof import('../commands/schedule.ts')> => import('../commands/schedule.ts')
  schedule
    .command('add')
    .description('Give an order, or with --to send mail, at the times of a cron expression')
    .argument('<cron>', 'minute, hour, day, month and weekday, in quotes')
    .argument('[text...]', 'the order or mail; standard input when left out')
    .option('--to <agent>', 'send mail to this agent or @session, instead of giving an order')
    .option('--zone <zone>', "a time zone such as Asia/Seoul; this machine's when left out")
    .option('--project <name>', 'the project to work in, or for mail to read', parseName)
    .option('--budget <tokens>', 'the budget of each firing', parseTokens)
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples(
        'schedule add "0 3 * * mon" --project shop "Update the dependencies"',
        'schedule add "0 9 * * mon-fri" --zone Asia/Seoul --to cto --project shop "What needs attention?"',
      ),
    )
    .action(async (cron: string, words: string[], options: AddOptions) =>
      (await commands()).add(cron, words, options),
    )
  schedule
    .command('list', { isDefault: true })
    .description('List the schedules, with their next times')
    .option('--json', 'print JSON')
    .action(async (options: Format) => (await commands()).list(options))
  for (const [name, description] of [
    ['remove', 'Delete a schedule. What it has started goes on'],
    ['pause', 'Stop a schedule from firing'],
    ['resume', 'Let a paused schedule fire again, from its next time'],
  ] as const) {
    schedule
      .command(name)
      .description(description)
      .argument('<schedule>', "the schedule's number", parseScheduleId)
      .action(async (id: number) => (await commands())[name](id))
  }
}

function declareService(service: Command): void {
  const commands = (): Promise<typeof import('../commands/service.ts')> => import('../commands/service.ts')
  service
    .command('install')
    .description("Start the server now and at each login, with this folder's .env and this shell's settings")
    .action(async () => (await commands()).install())
  service
    .command('uninstall')
    .description('Stop the service and remove it. The data stays')
    .action(async () => (await commands()).uninstall())
  service
    .command('status')
    .description('Say whether the service is installed and the server answers')
    .option('--json', 'print JSON')
    .action(async (options: Format) => (await commands()).status(options))
}

function parseKey(text: string): string {
  if (/^\P{Cc}{1,150}$/u.test(text.trim())) return text.trim()
  throw new InvalidArgumentError('A key has 1 to 150 characters, on one line.')
}

function parseSeconds(text: string): number {
  if (isId(text) && Number(text) <= 86_400) return Number(text)
  throw new InvalidArgumentError('Give a whole number of seconds from 1 to 86400.')
}

function parseScheduleId(text: string): number {
  if (isId(text)) return Number(text)
  throw new InvalidArgumentError('Give its number, as "echelon schedule list" shows it.')
}
