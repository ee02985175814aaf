// Runs a short program, such as git, in a process group of its own, so that a timeout also ends what it started.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Variables } from '../domain/environment.ts'
import { sendSignal } from './signals.ts'
import { type Output, starterFor } from './starters.ts'

export type { Output }

/** How long its output may stay open after it has exited, as it does when ssh leaves a daemon. */
const CLOSING_MS = 200

interface Options {
  cwd: string
  env: Variables
  input?: string | Buffer | undefined
  timeoutMs: number
  /** It is left to finish if this process exits. */
  outlives?: boolean | undefined
  signal?: AbortSignal | undefined
}

const endedOnExit = new Set<number>()
process.on('exit', () => endedOnExit.forEach((pid) => sendSignal(-pid, 'SIGTERM')))

/** Past this, a shell's code says which signal ended the program. Git uses 128 and 129 itself. */
const HIGHEST_CODE = 129

/** As `runProgram`, at less cost, for a program that leaves nothing running. */
export async function runBriefly(
  program: string,
  args: string[],
  options: Omit<Options, 'outlives' | 'signal'>,
): Promise<Output> {
  const command = { ...options, words: [program, ...args] }
  const starter = starterFor(command)
  if (!starter) return runProgram(program, args, options)
  const late = Promise.withResolvers<never>()
  using _ = setTimeout(() => {
    sendSignal(-starter.pid, 'SIGTERM')
    late.reject(new Error(`${program} timed out after ${options.timeoutMs / 1000} seconds`))
  }, options.timeoutMs)
  endedOnExit.add(starter.pid)
  const output = await Promise.race([starter.run(command), late.promise]).finally(() =>
    endedOnExit.delete(starter.pid),
  )
  if (output && output.code > HIGHEST_CODE)
    throw new Error(`${program} was ended by signal ${output.code - 128}`)
  // Started directly, it fails with the cause.
  return output ?? runProgram(program, args, options)
}

/** Throws if the program cannot start, overruns or is ended by a signal. */
export async function runProgram(program: string, args: string[], options: Options): Promise<Output> {
  const { cwd, env, input, timeoutMs, outlives } = options
  options.signal?.throwIfAborted()
  const child = spawn(program, args, { cwd, env, detached: true })
  const { pid } = child
  if (!pid) throw (await once(child, 'error'))[0]
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []]
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk))
  child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk))
  child.stdin.on('error', () => {}).end(input)
  const closed = once(child, 'close')

  if (!outlives) endedOnExit.add(pid)
  const timeout = AbortSignal.timeout(timeoutMs)
  const exited = once(child, 'exit', {
    signal: options.signal ? AbortSignal.any([timeout, options.signal]) : timeout,
  })
  const [code, signal] = await exited
    .finally(() => endedOnExit.delete(pid))
    .catch(() => {
      sendSignal(-pid, 'SIGTERM')
      if (!timeout.aborted) options.signal?.throwIfAborted()
      throw new Error(`${program} timed out after ${timeoutMs / 1000} seconds`)
    })
  // After a stall the timer may fire first. One more turn of the event loop reads what was written.
  await Promise.race([closed, sleep(CLOSING_MS).then(() => nextTurn())])
  for (const stream of child.stdio) stream?.destroy()
  if (signal) throw new Error(`${program} was ended by ${signal}`)
  return { code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() }
}
