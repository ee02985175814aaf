import { execa } from 'execa'
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import type { Variables } from '../../domain/environment.ts'
import { messageOf } from '../../domain/problem.ts'
import { startedAsUsual } from '../../sandbox/programs.ts'
import { openRedirect } from '../../sandbox/redirect.ts'
import { whyEnded } from '../cli.ts'
import type { CallRequest } from '../contract.ts'
import { type Input, INTERRUPT } from './input.ts'
import { argumentsFor, variablesFor } from './launch.ts'
import { type Output, readOutput } from './output.ts'

/** How long Claude Code has to state its last figures and save the conversation, once told to end. */
const GRACE_MS = 2000

export interface ClaudeProcess {
  outputs: AsyncIterable<Output>
  send(input: Input): void
  /** Stops the turn, if one is running, and lets the process exit. A stopped turn still has a result. */
  interrupt(): void
  /** Resolves once the process is gone, with what it said about why. */
  exited(): Promise<string>
}

/** If the sandbox cannot be opened, Claude Code is not started and reading `outputs` throws. */
export function startClaude(program: string, settings: AdapterSettings, request: CallRequest): ClaudeProcess {
  const { cwd, confinement } = request
  const [args, env] = [argumentsFor(settings, request), variablesFor(settings, request)]
  const words = request.env.PATH ? startedAsUsual(program, settings.env) : [program]
  if (!confinement) {
    const redirect = openRedirect(request.root ?? cwd, env)
    const cli = spawnClaude([...words, ...args], { cwd, env: redirect.env })
    return { ...cli, exited: () => cli.exited().finally(() => redirect.close()) }
  }

  const started = import('./confine.ts').then(async ({ confineBash }) => {
    const bash = await confineBash(program, request, { env, confinement })
    return { bash, cli: spawnClaude([...words, ...args], { cwd, env: bash.env }) }
  })
  const whenStarted = (act: (cli: ClaudeProcess) => void): void =>
    void started.then(({ cli }) => act(cli)).catch(() => {})

  async function* read(): AsyncGenerator<Output> {
    const { bash, cli } = await started
    for await (const output of cli.outputs) {
      // Every Bash command is asked about before it runs.
      if (output.type === 'control_request' && output.request.subtype !== 'mcp_message') bash.refresh()
      yield output
    }
  }

  return {
    outputs: read(),
    send: (input) => whenStarted((cli) => cli.send(input)),
    interrupt: () => whenStarted((cli) => cli.interrupt()),
    exited: () => started.then(({ bash, cli }) => cli.exited().finally(() => bash.close()), messageOf),
  }
}

export function spawnClaude(
  [program = '', ...args]: string[],
  options: { cwd: string; env: Variables },
): ClaudeProcess {
  const child = execa(program, args, {
    ...options,
    extendEnv: false,
    buffer: { stdout: false },
    reject: false,
  })

  function send(input: Input): void {
    if (child.stdin.writable) child.stdin.write(`${JSON.stringify(input)}\n`)
  }

  function interrupt(): void {
    send(INTERRUPT)
    child.stdin.end()
    setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref()
  }

  async function* read(): AsyncGenerator<Output> {
    // Leaving a `for await` over execa's lines waits for the process, which would wait for more input.
    const lines = child.iterable()
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const output = readOutput(line.value)
      if (output) yield output
    }
  }

  return { outputs: read(), send, interrupt, exited: () => child.then(whyEnded) }
}
