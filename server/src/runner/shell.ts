// Inside a runner: runs approved shell commands, one after another.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { type CheckResult, FLOOD_CHARACTERS, FLOODED } from '../domain/check.ts'
import { excerpt } from '../domain/excerpt.ts'
import { messageOf } from '../domain/problem.ts'
import { freePort } from '../ports.ts'
import type { Cut, ShellEnd, ShellOrders } from './contract.ts'
import { endProcesses, MARK } from './processes.ts'

const EXCERPT_CHARACTERS = 6000

/** Of a command's output, this much of the start and of the end is kept to take the excerpt from. */
const KEPT_CHARACTERS = 500_000

interface Duty {
  mark: string
  control: { signal: AbortSignal }
}

export async function runShell(orders: ShellOrders, duty: Duty): Promise<ShellEnd> {
  const { signal } = duty.control
  const results: CheckResult[] = []
  for (const command of orders.commands) {
    let result = await runConfined(command, orders, duty)
    if (result.outcome === 'failed' && orders.rerun && !signal.aborted) {
      const second = await runConfined(command, orders, duty)
      if (second.outcome === 'passed') result = { ...result, outcome: 'flaky' }
    }
    if (signal.aborted) return { ok: false, failure: signal.reason as Cut }
    results.push(result)
  }
  return { ok: true, results }
}

/** Each command has a sandbox of its own, so that none finds another's temporary files. */
async function runConfined(command: string, orders: ShellOrders, duty: Duty): Promise<CheckResult> {
  const { cwd, env, confinement } = orders
  if (!confinement) return runCommand({ program: 'bash', args: ['-c'] }, command, orders, duty)
  const { openSandbox } = await import('../sandbox/sandbox.ts')
  let sandbox
  try {
    sandbox = await openSandbox({ cwd, env, confinement })
  } catch (error) {
    const output = `Not run, because the sandbox could not start: ${messageOf(error)}. Run \`echelon doctor\`.`
    return { command, outcome: 'failed', output, ms: 0 }
  }
  return runCommand(sandbox, command, orders, duty).finally(() => sandbox.close())
}

async function runCommand(
  shell: { program: string; args: string[] },
  command: string,
  orders: ShellOrders,
  { mark, control }: Duty,
): Promise<CheckResult> {
  const started = performance.now()
  const env = {
    ...orders.env,
    ...(!orders.asGiven && { CI: 'true', PORT: String(await freePort()) }),
    [MARK]: mark,
  }
  // In a session of its own, so that `kill 0` in a command does not reach the runner.
  const child = spawn(shell.program, [...shell.args, command], {
    cwd: orders.cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const closed = once(child, 'close').catch(() => {})
  const { promise: ended, resolve: end } = Promise.withResolvers<string | null>()

  let [head, tail, length] = ['', '', 0]
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      length += text.length
      if (head.length < KEPT_CHARACTERS) head += text
      else tail = (tail + text).slice(-KEPT_CHARACTERS)
      if (length > FLOOD_CHARACTERS) end(FLOODED)
    })
  }
  child.on('error', (error) => end(`Could not start: ${error.message}`))
  child.on('exit', (code, signal) =>
    end(code === 0 ? null : signal ? `Ended by ${signal}.` : `Exit code ${code}.`),
  )
  const seconds = Math.round(orders.timeoutMs / 1000)
  const timer = setTimeout(end, orders.timeoutMs, `Ended after ${seconds} seconds without exiting.`)
  const stop = (): void => end('Stopped.')
  if (control.signal.aborted) stop()
  control.signal.addEventListener('abort', stop)

  const failure = await ended
  clearTimeout(timer)
  control.signal.removeEventListener('abort', stop)
  // A server that the command left running must not answer the next command's requests.
  await endProcesses([mark])
  await Promise.race([closed, sleep(200)])
  return {
    command,
    outcome: failure === null ? 'passed' : 'failed',
    output: [excerpt(head + tail, EXCERPT_CHARACTERS).trimEnd(), failure].filter(Boolean).join('\n'),
    ms: Math.round(performance.now() - started),
  }
}
