// Finds the commands in an example, and gives them to the real parser without running them.
import { CommanderError } from 'commander'
import { forEachChild, parse } from 'unbash'
import { COMMANDS } from '../../server/src/cli/commands/index.ts'
import { createProgram } from '../../server/src/cli/run.ts'
import { wordsOf } from '../../server/src/guards/shell-commands.ts'

/** The words of each command, also of those in `$(…)`, without the variables set before it. */
export function commandsIn(script: string): string[][] {
  const found: string[][] = []
  function visit(node) {
    if (node.type === 'Command') found.push(wordsOf(node).filter((_, at, all) => !isSetting(all, at)))
    forEachChild(node, visit)
  }
  visit(parse(script))
  return found
}

const isSetting = (words, at) => words.slice(0, at + 1).every((word) => /^\w+=/.test(word))

/** The arguments that a command gives to Echelon, or null if it does not start Echelon. */
export function echelonArguments(words: string[]): string[] | null {
  if (words[0] === 'npm' && words[1] === 'start') return ['start', ...words.slice(3)]
  const at = words.findIndex(
    (word, index) =>
      word.endsWith('bin/echelon.mjs') ||
      (word === 'echelon' && [undefined, 'npx', '--'].includes(words[index - 1])),
  )
  return at < 0 ? null : words.slice(at + 1)
}

const PARSED = new Error('Parsed')

/** What the command line says against these arguments, or null. */
export async function refusalOf(args: string[]): Promise<CommanderError | null> {
  const program = await createProgram(args, COMMANDS, null as never)
  const silence = (command) => {
    command.configureOutput({ writeOut() {}, writeErr() {} }).commands.forEach(silence)
  }
  silence(program)
  program.hook('preAction', () => {
    throw PARSED
  })
  const error = await program.parseAsync(args, { from: 'user' }).catch((thrown) => thrown)
  if (error === PARSED) return null
  if (error instanceof CommanderError) return error.exitCode === 0 ? null : error
  throw new Error(`"echelon ${args.join(' ')}" got past the parser`, { cause: error })
}
