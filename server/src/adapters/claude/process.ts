import { execa } from 'execa'
import type { AdapterSettings, CallRequest } from '../contract.ts'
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

export function startClaude(program: string, settings: AdapterSettings, request: CallRequest): ClaudeProcess {
  const child = execa(program, argumentsFor(settings, request), {
    cwd: request.cwd,
    env: variablesFor(settings, request),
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

  async function exited(): Promise<string> {
    const { stderr, originalMessage, signal, exitCode } = await child
    return stderr?.slice(-1500) || originalMessage || (signal ?? `exit code ${exitCode}`)
  }

  return { outputs: read(), send, interrupt, exited }
}
