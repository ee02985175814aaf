// A shell for one command, in a sandbox of its own, so that none finds another's temporary files.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { addAbortListener, once } from 'node:events'
import { mkdirSync } from 'node:fs'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Confinement } from '../domain/confinement.ts'
import type { CheckResult, Exit } from '../domain/runs/check.ts'
import type { Variables } from '../domain/environment.ts'
import { excerpt } from '../domain/excerpt.ts'
import { messageOf } from '../domain/problem.ts'
import { countTests } from '../proof/counts.ts'
import { awakeTimer } from '../system/awake-timer.ts'
import { freePort } from '../system/ports.ts'
import { endProcesses, MARK } from '../system/processes.ts'
import { makePrivateFolder, removePrivateFolder, tempIn } from './folder.ts'
import { inOwnGroup } from './macos/own-group.ts'
import { openRedirect } from './redirect.ts'
import { shellWords } from '../domain/text/shell-words.ts'

/** Of a command's output, this much of the start and of the end is kept to take the excerpt from. */
const KEPT_CHARACTERS = 500_000

/** A command that prints more is stuck in a loop. */
const FLOOD_CHARACTERS = 200_000_000

/** How long its output gets to close, before and after what it left running is ended. */
const CLOSING_MS = { before: 10, after: 200 }

/** A command that is still running, for one who has to look at it. */
export interface Attended {
  /** To its file descriptor 3, and from its 4. */
  pipes: [Writable, Readable]
  port: number
  output(): string
  ended: AbortSignal
}

interface CommandProcess extends Pick<Attended, 'pipes' | 'output'> {
  end: (exit: Exit, failure: string) => void
  exited: AbortSignal
  /** `failure` says in words how it ended. It is empty for an exit code of 0. */
  ended: Promise<{ exit: Exit; failure: string; output: string }>
}

const EXCERPT_CHARACTERS = 6000

/** After a syntax error inside `[[ ]]`, `bash -c` exits with 0, which would be a pass. `eval` fails. */
function strictly(command: string): string {
  return command.includes('[[') ? shellWords(['eval', command]) : command
}

export interface CommandOptions {
  cwd: string
  /** The worktree, where `cwd` is a folder in it. */
  root?: string | undefined
  env: Variables
  /** Null runs it with no sandbox. */
  confinement: Confinement | null
  /** Past this the command is ended and has failed. */
  timeoutMs: number
  /** Leaves out the `CI` and `PORT` that a check gets. */
  asGiven?: boolean
  countsTests?: boolean
  /** Called once the shell is ready, when Echelon has done its own reading of the checkout. It must not fail. */
  beforeStart?: (() => Promise<void>) | undefined
  /** Hears all that it prints, as it comes. */
  onOutput?: (text: string, stream: string) => void
}

interface Shell {
  program: string
  args: string[]
  env: Variables
  close(): Promise<void>
}

async function openShell(
  command: string,
  { cwd, root = cwd, env, confinement, asGiven }: CommandOptions,
): Promise<Shell> {
  if (!confinement) {
    const redirect = openRedirect(root, env)
    const bash = ['bash', '-c', strictly(redirect.reword(command))]
    const [program = '', ...args] = process.platform === 'darwin' ? inOwnGroup('bash', bash) : bash
    if (asGiven) return { ...redirect, program, args }
    const folder = makePrivateFolder()
    mkdirSync(tempIn(folder))
    const close = (): Promise<void> => redirect.close().finally(() => removePrivateFolder(folder))
    return { program, args, env: { ...redirect.env, TMPDIR: tempIn(folder) }, close }
  }
  const { openSandbox } = await import('./sandbox.ts')
  const sandbox = await openSandbox({ cwd, root, env, confinement })
  return { ...sandbox, env, args: [...sandbox.args, strictly(command)] }
}

/**
 * Gives the result once every process of the command has gone.
 * With `attend`, its input stays open as a terminal's would, and it is ended once `attend` has settled.
 */
export async function runCommand(
  command: string,
  options: CommandOptions,
  mark: string,
  signal: AbortSignal,
  attend?: (command: Attended) => Promise<void>,
): Promise<CheckResult> {
  const added = !options.asGiven && { CI: 'true', PORT: String(await freePort()) }
  let shell: Shell
  try {
    shell = await openShell(command, options)
  } catch (error) {
    const output = `Not run, because the ${options.confinement ? 'sandbox' : 'shell'} could not start: ${messageOf(error)}. Run \`echelon doctor\`.`
    return { command, outcome: 'failed', exit: 'unstarted', output, ms: 0 }
  }

  await options.beforeStart?.()
  const started = performance.now()
  const running = startProcess({ ...shell, env: { ...shell.env, ...added } }, options, mark, !!attend)
  const stop = (): void => running.end('signal', '')
  void attend?.({ ...running, port: Number(added && added.PORT), ended: running.exited }).then(stop, stop)
  const tooLong = `Ended after ${Math.round(options.timeoutMs / 1000)} seconds without exiting.`
  using _limit = awakeTimer(options.timeoutMs, () => running.end('timeout', tooLong))
  using _stop = addAbortListener(signal, () => running.end('signal', 'Stopped.'))
  const { exit, failure, output } = await running.ended
  const ms = Math.round(performance.now() - started)
  await shell.close().catch(() => {})
  const counts = options.countsTests && countTests(output)
  return {
    command,
    outcome: exit === 0 ? 'passed' : 'failed',
    exit,
    ...(counts && { counts }),
    output: [excerpt(output, EXCERPT_CHARACTERS).trimEnd(), failure].filter(Boolean).join('\n'),
    ms,
  }
}

function startProcess(
  { program, args, env }: Shell,
  { cwd, onOutput }: CommandOptions,
  mark: string,
  isAttended: boolean,
): CommandProcess {
  // Marks match by their start, so ending the runner's processes ends these, and ending these spares the rest.
  const own = `${mark}-${randomUUID()}`
  // In a session of its own, so that `kill 0` in a command does not reach the runner.
  const child = spawn(program, args, {
    cwd,
    env: { ...env, [MARK]: own },
    detached: true,
    stdio: isAttended ? ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'] : ['ignore', 'pipe', 'pipe'],
  })
  const closed = once(child, 'close').catch(() => {})
  const { promise: ending, resolve } = Promise.withResolvers<{ exit: Exit; failure: string }>()
  const end: CommandProcess['end'] = (exit, failure) => resolve({ exit, failure })

  let [head, tail, length] = ['', '', 0]
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      onOutput?.(text, name)
      length += text.length
      if (head.length < KEPT_CHARACTERS) head += text
      else tail += text
      if (tail.length > 4 * KEPT_CHARACTERS) tail = tail.slice(-KEPT_CHARACTERS)
      if (length > FLOOD_CHARACTERS)
        end('flood', `Ended for printing more than ${FLOOD_CHARACTERS} characters.`)
    })
  }
  child.on('error', (error) => end('unstarted', `Could not start: ${error.message}`))
  child.on('exit', (code, signal) =>
    code === null ? end('signal', `Ended by ${signal}.`) : end(code, code === 0 ? '' : `Exit code ${code}.`),
  )

  const exited = new AbortController()
  const output = (): string => head + tail.slice(-KEPT_CHARACTERS)
  const ended = ending.then(async (how) => {
    exited.abort()
    // A sandbox takes its own processes down, and one look at the process table then does.
    if (child.exitCode !== null) await Promise.race([closed, sleep(CLOSING_MS.before)])
    // A server that the command left running must not answer the next command's requests.
    await endProcesses([own], child.pid)
    await Promise.race([closed, sleep(CLOSING_MS.after)])
    for (const stream of child.stdio) stream?.destroy()
    return { ...how, output: output() }
  })
  return { end, ended, exited: exited.signal, output, pipes: child.stdio.slice(3) as Attended['pipes'] }
}
