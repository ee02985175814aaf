import { CommanderError } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { Problem } from '../domain/problem.ts'
import { Command } from './command.ts'
import type { Commands } from './commands/index.ts'
import { EXIT, exitCodeOf } from './exit.ts'
import { warn } from './terminal/print.ts'
import type { Wiring } from './wiring.ts'

/** Runs the command that the process was started with, and exits. */
export async function runCommandLine(commands: Commands, wiring: Wiring): Promise<never> {
  try {
    const program = await createProgram(process.argv.slice(2), commands, wiring)
    await program.parseAsync()
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage
    } else {
      if (error instanceof Problem) warn(error.message, 'red')
      else console.error(error)
      process.exitCode = exitCodeOf(error)
    }
  }

  // Exit even while a socket is reconnecting, but only after all output is written.
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((resolve) => stream.on('error', resolve).write('', resolve))
  }
  return process.exit()
}

export async function createProgram(args: string[], commands: Commands, wiring: Wiring): Promise<Command> {
  const program = new Command('echelon')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage and examples.')
    .exitOverride()
    .examples('start', 'order "Build a to-do list web app"', 'approve', 'show 1')
    .exitCodes()
  if (args[0] === '--version') return program

  const all = Object.entries(commands).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, load]) => ({ heading, words: name.split(' '), load })),
  )
  // Loads only the command that is named, with its parent and its subcommands. The list in `--help` shows no subcommand.
  const named = all.findLast(({ words }) => startsWith(args, words))?.words ?? []
  const onlyLists = named.length === 0 && args.length <= 1
  const needed = all.filter(({ words }) =>
    onlyLists ? words.length === 1 : startsWith(named, words) || startsWith(words, named),
  )
  if (needed.some(({ words }) => words[0] === 'scram')) leaveRemovedFolder()
  for (const { heading, words, load } of needed) {
    const file = await load()
    const parent = program.commands.find((command) => command.name() === words[0])
    const owner = parent ?? program.commandsGroup(heading)
    file.declare(owner.command(words.at(-1) ?? '', { isDefault: file.isDefault }), wiring)
  }
  return program.commandsGroup('Help:').helpCommand(true)
}

function startsWith(words: string[], prefix: string[]): boolean {
  return prefix.every((word, index) => words[index] === word)
}

/** SCRAM must work from a worktree that has been deleted, where even loading it would fail. */
function leaveRemovedFolder(): void {
  try {
    process.cwd()
  } catch {
    process.chdir('/')
  }
}
