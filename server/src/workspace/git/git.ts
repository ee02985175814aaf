// The only place that starts git.
import { existsSync } from 'node:fs'
import { devNull } from 'node:os'
import type { Variables } from '../../domain/environment.ts'
import { Problem } from '../../domain/problem.ts'
import { hasCode } from '../../system/files.ts'
import { type Output, runBriefly, runProgram } from '../../system/run-program.ts'

export const AUTHOR = { name: 'Echelon', email: 'echelon@localhost' }

/** Which repository git runs in, and what it inherits. */
export interface GitContext {
  cwd: string
  env: Variables
  /** Lets git finish when the server is killed, so that it leaves no lock or half-written checkout. */
  detached?: boolean
  timeoutMs?: number
  signal?: AbortSignal | undefined
}

/** These outrank every configuration file. */
const OVERRIDES = [
  `core.hooksPath=${devNull}`,
  // Before git 2.36 this names a program, so "false" would run one.
  'core.fsmonitor=',
  'core.quotePath=false',
  'core.safecrlf=false',
  'merge.verifySignatures=false',
  'merge.autoStash=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'submodule.recurse=false',
  'fetch.fsckObjects=false',
  'fetch.writeCommitGraph=false',
  // Version 2 serves a commit by its id.
  'protocol.version=2',
  'protocol.file.allow=always',
].flatMap((setting) => ['-c', setting])

const FIXED: Variables = {
  LC_ALL: 'C',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_DEFAULT_HASH: 'sha1',
  GIT_DEFAULT_REF_FORMAT: 'files',
  GIT_AUTHOR_NAME: AUTHOR.name,
  GIT_AUTHOR_EMAIL: AUTHOR.email,
  GIT_COMMITTER_NAME: AUTHOR.name,
  GIT_COMMITTER_EMAIL: AUTHOR.email,
}

/** These reach no remote and run no hook, so no helper of theirs stays behind. */
const BRIEF =
  /^(cat-file|config|for-each-ref|hash-object|log|ls-files|merge-(base|recursive)|rev-(list|parse)|diff-files|update-index|(commit|diff|ls|read|write)-tree)$/

const TIMEOUT_MS = 15 * 60_000

/** Keeps the user's configuration files, which say whose repositories git may trust. */
export function userVariables(env: Variables): Variables {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_')))
}

/** Hides the user's and the system's configuration. GIT_CONFIG_GLOBAL would need git 2.32. */
export function privateVariables(env: Variables): Variables {
  const hidden = { HOME: devNull, XDG_CONFIG_HOME: devNull, GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' }
  return { ...userVariables(env), ...hidden }
}

export function withVariables(context: GitContext, env: Variables): GitContext {
  return { ...context, env: { ...context.env, ...env } }
}

/** Runs git, and leaves the exit code to the caller. */
export async function tryGit(context: GitContext, args: string[], input?: string | Buffer): Promise<Output> {
  const { cwd, detached, signal, timeoutMs = TIMEOUT_MS } = context
  const options = { cwd, env: { ...FIXED, ...context.env }, input, timeoutMs, outlives: detached, signal }
  // Settings come as `-c NAME=VALUE`.
  const command = args.find((word) => word !== '-c' && !word.includes('=')) ?? ''
  const run = detached || signal || !BRIEF.test(command) ? runProgram : runBriefly
  return run('git', [...OVERRIDES, ...args], options).catch((cause: unknown) => {
    if (!hasCode(cause, 'ENOENT')) throw cause
    if (!existsSync(cwd)) throw new Error(`git cannot run in ${cwd}, which does not exist`, { cause })
    throw new Problem('git is not on PATH. Install git 2.30 or later, then start Echelon again.')
  })
}

export function gitFailure(args: string[], { code, stderr }: Output): Error {
  return new Error(`git ${args.join(' ')} exited with ${code}: ${stderr}`)
}

export async function gitBytes(
  context: GitContext,
  args: string[],
  input?: string | Buffer,
): Promise<Buffer> {
  const result = await tryGit(context, args, input)
  if (result.code !== 0) throw gitFailure(args, result)
  return result.stdout
}

/** Git's output without its last newline. */
export async function git(context: GitContext, args: string[], input?: string | Buffer): Promise<string> {
  return (await gitBytes(context, args, input)).toString().replace(/\n$/, '')
}

/** For the commands whose exit code 1 means "found nothing". */
export async function gitSearch(context: GitContext, args: string[]): Promise<string> {
  const result = await tryGit(context, args)
  if (result.code > 1) throw gitFailure(args, result)
  return result.stdout.toString()
}

/** Splits the output of `-z`. */
export function fields(output: string): string[] {
  return output.split('\0').filter((field) => field !== '')
}
