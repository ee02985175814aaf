import { InvalidArgumentError, Option } from 'commander'
import { ShellCommand } from '../../domain/projects/project.ts'
import type { Command } from '../command.ts'
import type { EvalOptions } from '../eval/run.ts'
import { collect, parseTokens, wholeNumber } from '../values.ts'
import type { Wiring } from '../wiring.ts'

export function declare(command: Command, wiring: Wiring): void {
  command
    .description("Compare the company with one worker alone, on orders from a repository's history")
    .argument('<path>', 'the repository, or the folder in it where work starts. It is only read')
    .option(
      '--setup <command>',
      'installs what the checks need, such as "npm ci"; "" for nothing',
      parseSetup,
    )
    .option('--check <command>', 'runs the tests; may repeat', addCheck)
    .option('--orders <number>', 'how many of the newest usable commits to try', wholeNumber(1, 1000), 10)
    .addOption(
      new Option('--commit <id>', 'try this commit; may repeat').argParser(addCommit).conflicts('orders'),
    )
    .addOption(new Option('--only <arm>', 'try only one of the two').choices(['company', 'alone']))
    .option('--budget <tokens>', 'stop a trial after this many', parseTokens, 3_000_000)
    .option('--minutes <number>', 'stop a trial after this long', wholeNumber(1, 1440), 60)
    .option('--out <folder>', 'where results go; a folder in the data folder by default')
    .option('--dry-run', 'find the orders, and call no model')
    .option('--yes', 'agree to the commands and the cost without being asked')
    .option('--json', 'print one JSON object a line')
    .examples(
      'eval ~/code/shop --dry-run',
      'eval ~/code/shop --setup "npm ci" --check "npm test" --orders 20',
    )
    .addHelpText(
      'after',
      "\nWithout --setup or --check, it offers those that the repository's files show.\nCtrl-C stops it, and the same command goes on from there. See docs/eval.md.",
    )
    .action(async (folder: string, options: EvalOptions) =>
      (await import('../eval/run.ts')).runEval(folder, options, wiring),
    )
}

function parseCommand(text: string): string {
  const command = ShellCommand.safeParse(text).data
  if (command) return command
  throw new InvalidArgumentError('Give a shell command of 1 to 4,000 characters.')
}

function parseSetup(text: string): string {
  return text.trim() && parseCommand(text)
}

function addCheck(text: string, earlier: string[] = []): string[] {
  if (earlier.length >= 20) throw new InvalidArgumentError('Give at most 20 checks.')
  return [...new Set(collect(parseCommand(text), earlier))]
}

function addCommit(text: string, earlier?: string[]): string[] {
  if (/^[\da-f]{4,40}$/i.test(text)) return collect(text.toLowerCase(), earlier)
  throw new InvalidArgumentError('Give a commit\'s id, as "git log" shows it.')
}
