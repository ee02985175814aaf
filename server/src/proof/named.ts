// What the checks name. A file that a check runs is a test only if it judges other code, and is not that code.
import path from 'node:path'
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash'
import { isPackageManager, throughPackageManager } from '../guards/package-scripts.ts'
import { wordsOf } from '../guards/shell-commands.ts'
import { type Inner, unwrap } from '../guards/wrappers.ts'
import { means, type Role, roleOf, TEST_RUNNERS } from './conventions.ts'
import { recipesOf, scriptsOf } from './mixed.ts'

/** A commit's files, with the text of those that were read. */
export interface Tree {
  paths: string[]
  texts: Map<string, string>
}

/** One program that a check starts. */
export interface Start {
  /** The program, and all its arguments. */
  line: string[]
  words: string[]
  /** `reader` only looks at files. `script` runs `words[0]`, which may be a file of the repository. */
  kind: 'runner' | 'reader' | 'script'
  /** Something else takes its output, so its exit code is not the verdict. */
  isPiped: boolean
}

const RUNNER = new RegExp(`^(${TEST_RUNNERS})$`)
const READER = /^(!|\[\[?|test|e?grep|rg|cat|ls|wc|head|tail|jq|echo|printf|cd|true|set|export)$/
const INTERPRETER = /^(node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|lua|(ba|z|da)?sh|source|\.)$/
const NOT_RUN = /^(-[cepn]|--(check|eval|print))$/
const PRELOAD = /^(-r|--(require|import|loader|experimental-loader|test-reporter|test-global-setup))$/
const NOT_A_TEST = /^--(cov|source|doctest|include|findRelatedTests|collectCoverageFrom|coverage)/

/** Scripts may call each other in a circle. */
const DEEPEST = 6
const MOST_STARTS = 500

/** Through wrappers, package scripts, make targets and shell scripts. */
export function startsOf(command: string, { texts }: Tree): Start[] {
  const found: Start[] = []
  const textOf = (word: string): string | undefined =>
    texts.get(word) ?? [...texts].find(([file]) => means(word, file))?.[1]
  const scriptsIn = (folder: string): Record<string, string> =>
    scriptsOf(textOf(path.join(folder, 'package.json')))
  let [folder, entered] = ['.', 0]

  function enter(inner: Inner, depth: number, isPiped: boolean): void {
    if (depth > DEEPEST || entered++ > MOST_STARTS) return
    if ('words' in inner) start(inner.words, depth + 1, isPiped)
    else visit(parse(inner.source), depth + 1, isPiped)
  }

  function visit(node: SyntaxNode, depth: number, isPiped: boolean): void {
    if (node.type === 'Pipeline') {
      node.commands.forEach((each, at) => visit(each, depth, isPiped || at < node.commands.length - 1))
      return
    }
    forEachChild(node, (child) => visit(child, depth, isPiped || node.type === 'Command'))
    if (node.type === 'Command') start(wordsOf(node), depth, isPiped || writesToFile(node))
  }

  function start(line: string[], depth: number, isPiped: boolean): void {
    const [name, ...args] = line.slice(line.findIndex((word) => !/^\w+=/.test(word)))
    if (!name) return
    const program = path.basename(name)
    if (program === 'cd') folder = path.join(folder, args.at(-1) ?? '')
    const inner = isPackageManager(program)
      ? throughPackageManager(program, args, folder, scriptsIn)?.inner
      : program === 'make'
        ? recipesOf(textOf('Makefile') ?? '', args).map((source) => ({ source }))
        : unwrap(program, args, '')
    for (const each of inner ?? []) enter(each, depth, isPiped)
    if (inner?.length) return

    const started = classify(program, name, args)
    found.push({ ...started, line: [name, ...args], isPiped })
    const [script = ''] = started.words
    const source = started.kind === 'script' && script.endsWith('.sh') && textOf(script)
    // A product's own script starts the product, so only a test's script is followed.
    if (source && isTestScript(script)) enter({ source }, depth, isPiped)
  }

  enter({ source: command }, 0, false)
  return found
}

function writesToFile({ redirects }: Command): boolean {
  return redirects.some(
    (redirect) =>
      /^>>?$/.test(redirect.operator) && 'target' in redirect && redirect.target?.value !== '/dev/null',
  )
}

function classify(program: string, name: string, args: string[]): Pick<Start, 'kind' | 'words'> {
  if (READER.test(program)) return { kind: 'reader', words: args }
  const isInterpreter = INTERPRETER.test(program)
  if (RUNNER.test(program) || (isInterpreter && (args.includes('--test') || args[0] === 'test'))) {
    const words = args.filter((word, at) => ![word, args[at - 1] ?? ''].some((one) => NOT_A_TEST.test(one)))
    const hasCode = args.some((word) => /^(--doctest|--findRelatedTests$|related$)/.test(word))
    return { kind: 'runner', words: hasCode ? [] : words.map((word) => word.replace(/^--[\w-]+=/, '')) }
  }
  if (!isInterpreter) return { kind: 'script', words: [name, ...args] }
  const at = args.findIndex((word, index) => !/^(-|run$)/.test(word) && !PRELOAD.test(args[index - 1] ?? ''))
  const isRun = at >= 0 && !args.slice(0, at).some((word) => NOT_RUN.test(word))
  return { kind: 'script', words: isRun ? args.slice(at) : [name, ...args] }
}

const JUDGING = 'tests?|checks?|verify|smoke|spec|e2e|acceptance|regression|grade|grader|ci|lint'
const ONLY_JUDGES = new RegExp(`(^|/)(run[_-]?)?(${JUDGING})(\\.\\w+)?$|(^|/)\\.ci/`)
const MAY_JUDGE = new RegExp(`(^|[/._-])(${JUDGING})([._-][^/]*)?$`)
const ASSERTS = /\bassert\b|\bassert[A-Z_]\w*|\bexpect\(/
const SHELL_ASSERTS = /(^|[\s;&|(])(test|\[\[?|grep -\w*q\w*|diff|cmp) /m

const isTestScript = (file: string): boolean => roleOf(file) !== null || MAY_JUDGE.test(file)

/** Null for the code under test, and for a file that no check names. */
export function namedRole(file: string, text: string, starts: Start[], paths: string[]): Role | null {
  const isIt = (word: string): boolean =>
    means(word, file) && path.basename(word.replace(/::.*/, '')) === path.basename(file)
  // `python -m unittest checks.sums` names checks/sums.py.
  const isModule = (word: string): boolean =>
    file.endsWith('.py') && `${word}.`.startsWith(`${file.slice(0, -3).replaceAll('/', '.')}.`)
  if (
    starts.some(({ kind, words }) => kind === 'runner' && words.some((word) => isIt(word) || isModule(word)))
  )
    return 'test'

  const runs = starts.filter(({ kind, words }) => kind === 'script' && isIt(words[0] ?? ''))
  // A program that the checks give input to, or whose output they read, is what they test.
  if (runs.length === 0 || runs.some(({ isPiped }) => isPiped)) return null
  const isBare = runs.every(({ words }) => words.slice(1).every((word) => word.startsWith('-')))
  const others = paths.filter((other) => other !== file)
  const words = new Set(text.split(/[^\w-]+/))
  const usesOthers = others.some((other) => words.has(path.parse(other).name))
  if (ONLY_JUDGES.test(file)) return isBare || usesOthers ? 'test' : null
  if (!isBare || !usesOthers) return null
  const asserts = file.endsWith('.sh')
    ? SHELL_ASSERTS.test(text) && !/\$[1@]|\bmkdir\b/.test(text)
    : ASSERTS.test(text)
  const isLibrary = /\bmodule\.exports\b|^export /m.test(text)
  return !isLibrary && (asserts || MAY_JUDGE.test(file)) ? 'test' : null
}

const LOADED_FIRST =
  /\b(?:setupFiles\w*|globalSetup|testEnvironment|testRunner|require)["']?\s*[:=]\s*(\[[^\]]*\]|\S+)|(?:--require|--import| -r)[ =](\S+)/g

/** Whether a runner's settings have it load this file before the tests. */
export function isLoadedFirst(file: string, settings: string[]): boolean {
  const words = settings
    .flatMap((text) => [...text.matchAll(LOADED_FIRST)])
    .flatMap(([, list, one]) => (list ?? one ?? '').replaceAll('<rootDir>/', '').split(/[\s"'`,[\]]+/))
  const stem = file.replace(/\.\w+$/, '')
  return words.some((word) => /[./]/.test(word) && [file, stem].some((name) => name === path.normalize(word)))
}
