import { parseArgs } from 'node:util'

export interface Arguments {
  /** The words that are neither an option nor an option's value. */
  operands: string[]
  /** Everything from the first operand on, as it was written. */
  rest: string[]
  /** `names` are spelled without dashes, and separated by spaces. */
  has(names: string): boolean
  values(names: string): string[]
}

/** Reads another program's arguments. `valued` names its options that take a value. */
export function readArguments(words: string[], valued = ''): Arguments {
  const options = Object.fromEntries(
    valued
      .split(/\s+/)
      .map((name) => [name, { type: 'string' as const, ...(name.length === 1 && { short: name }) }]),
  )
  // In `-auto-approve`, the second dash would be taken for the end of the options.
  const args = words.map((word) => (/^-[a-z]{3,}-/.test(word) ? `-${word}` : word))
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true })
  const operands = tokens.filter((token) => token.kind === 'positional')
  const given = tokens.filter((token) => token.kind === 'option')
  const named = (names: string): typeof given => given.filter(({ name }) => names.split(' ').includes(name))
  return {
    operands: operands.map(({ value }) => value),
    rest: words.slice(operands[0]?.index ?? words.length),
    has: (names) => named(names).length > 0,
    values: (names) => named(names).map(({ value }) => value ?? ''),
  }
}

/** Whether the arguments ask only for help, a version or a dry run. */
export function onlyRehearses(words: string[]): boolean {
  return (
    /^(help|version|--version|-v|-V)$/.test(words.join(' ')) ||
    words[0] === 'help' ||
    words.some((word) => /^--?(help|dry[-_]?run(=(?!false|none).*)?)$/i.test(word))
  )
}
