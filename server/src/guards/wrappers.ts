// Programs whose job is to start another command.
import { readArguments } from './arguments.ts'

/** What a wrapper starts: a program with its arguments, or shell source. */
export type Inner = { words: string[] } | { source: string }

/** Programs that run the rest of their command line, each with its options that take a value. */
const PREFIXES = new Map(
  Object.entries({
    builtin: '',
    bunx: 'p package',
    caffeinate: 't w',
    command: '',
    corepack: '',
    'cross-env': '',
    doas: 'u',
    dotenv: 'e v',
    env: 'u C S unset chdir split-string',
    exec: 'a',
    flock: 'w E',
    gtimeout: 's k signal kill-after',
    nice: 'n',
    nohup: '',
    npx: 'p c package call',
    pnpx: 'package',
    setsid: '',
    stdbuf: 'i o e',
    sudo: 'u g h p C D user group chdir',
    time: 'f o',
    timeout: 's k signal kill-after',
    uvx: 'from with python',
    watch: 'n interval',
    xargs: 'I n P L d E s a max-args max-procs delimiter',
    xcrun: 'sdk',
    'xvfb-run': 'n s e f server-num server-args',
  }),
)
const SHELL = /^(ba|z|da|k|a)?sh$/
const SUBCOMMAND = /^(bundle exec|(uv|poetry|pipenv|pipx|pdm|hatch) run|python[\d.]* -m)$/

/** Null if the program is no wrapper. `input` is its standard input, where the command line spells it out. */
export function unwrap(program: string, args: string[], input: string): Inner[] | null {
  if (SHELL.test(program)) return throughShell(args, input)
  if (program === 'eval') return [{ source: args.join(' ') }]
  if (program === 'concurrently')
    return readArguments(args, 'n c names').operands.map((source) => ({ source }))
  if (program === 'find') {
    return args.flatMap((word, at) => (/^-exec(dir)?$/.test(word) ? [{ words: args.slice(at + 1) }] : []))
  }
  if (SUBCOMMAND.test(`${program} ${args[0]}`)) return [{ words: readArguments(args.slice(1), 'with').rest }]

  const valued = PREFIXES.get(program)
  if (valued === undefined) return null
  const { rest } = readArguments(args, valued)
  const own = readArguments(args.slice(0, args.length - rest.length), valued)
  if (own.has('help') || (program === 'command' && own.has('v V'))) return []
  const [source] = own.values(program === 'npx' ? 'c call' : 'S split-string').filter(Boolean)
  if (source) return [{ source }]
  // These take a duration or a file before the command.
  return [{ words: /^(g?timeout|flock)$/.test(program) ? rest.slice(1) : rest }]
}

function throughShell(args: string[], input: string): Inner[] {
  const { rest } = readArguments(args, 'o O')
  const own = readArguments(args.slice(0, args.length - rest.length), 'o O')
  if (own.has('n')) return []
  if (own.has('c')) return [{ source: rest[0] ?? '' }]
  return rest.length === 0 || own.has('s') ? [{ source: input }] : []
}
