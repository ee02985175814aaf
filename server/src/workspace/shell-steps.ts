// Reads a shell command as the programs it starts. What it cannot follow, it leaves out.
import path from 'node:path'
import { parse, type ParseEntry } from 'shell-quote'

export interface Step {
  /** The program and its arguments, without assignments and wrappers. */
  words: string[]
  /** It comes after `||`, so it may never run. */
  fallback: boolean
  setsPath: boolean
}

/** Words that run the rest of the line, each with its options that take a value. */
const WRAPPERS = new Map<string, string[]>([
  ...'if then elif else while until do ! { time exec command nohup'
    .split(' ')
    .map((word): [string, string[]] => [word, []]),
  ['env', ['-u', '-C', '--unset', '--chdir']],
  ['timeout', ['-k', '-s', '--kill-after', '--signal']],
  ['xargs', ['-a', '-d', '-E', '-I', '-L', '-n', '-P', '-s']],
  ['nice', ['-n']],
  ['stdbuf', ['-i', '-o', '-e']],
  ['sudo', ['-u', '-g']],
  ['xvfb-run', ['-n', '-s']],
])

const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash'])
const ASSIGNMENT = /^\w+=/

/** Quoted text and escapes, then what shell-quote misreads: comments, here-documents and newlines. */
const LINE_SYNTAX = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<=^|\s)#[^\n]*|<<.*|\n/gs

export function stepsOf(command: string): Step[] {
  const steps: Step[] = []
  let words: string[] = []
  let fallback = false
  let redirected = false
  for (const token of [...tokensOf(command), { op: ';' }]) {
    if (typeof token === 'string' || ('op' in token && token.op === 'glob')) {
      if (!redirected) words.push(typeof token === 'string' ? token : '*')
      redirected = false
    } else if ('op' in token && /^[<>](?!\()/.test(token.op)) {
      redirected = true
    } else if ('op' in token) {
      if (words.length > 0) steps.push(...unwrap(words, fallback))
      fallback = token.op === '||' || (fallback && (words.length === 0 || token.op === '|'))
      words = []
    }
  }
  return steps
}

function tokensOf(command: string): ParseEntry[] {
  const line = command.replaceAll(LINE_SYNTAX, (found) => {
    if (found === '\n') return ' ; '
    return /^(#|<<|\\\n)/.test(found) ? '' : found
  })
  try {
    return parse(line, (name) => `$${name}`)
  } catch {
    // The shell reports bad syntax itself when the check runs.
    return []
  }
}

function unwrap(all: string[], fallback: boolean): Step[] {
  const words = [...all]
  for (;;) {
    while (ASSIGNMENT.test(words[0] ?? '')) words.shift()
    const wrapper = path.basename(words[0] ?? '')
    const valued = WRAPPERS.get(wrapper)
    if (!valued || (wrapper === 'command' && /^-v$/i.test(words[1] ?? ''))) break
    words.shift()
    while (words[0]?.startsWith('-')) words.splice(0, valued.includes(words[0]) ? 2 : 1)
    if (wrapper === 'timeout') words.shift()
  }
  const step = { words, fallback, setsPath: all.some((word) => word.startsWith('PATH=')) }
  const flag = SHELLS.has(path.basename(words[0] ?? ''))
    ? words.findIndex((word) => /^-[a-z]*c$/.test(word))
    : -1
  const inner = flag === -1 ? [] : stepsOf(words[flag + 1] ?? '')
  return [step, ...inner.map((each) => ({ ...each, fallback: each.fallback || fallback }))]
}
