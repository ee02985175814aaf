// A shell for one command, in a sandbox of its own, so that none finds another's temporary files.
import { addAbortListener } from 'node:events'
import type { CheckResult } from '../domain/check.ts'
import { excerpt } from '../domain/excerpt.ts'
import { messageOf } from '../domain/problem.ts'
import { freePort } from '../ports.ts'
import type { Sandbox } from '../sandbox/sandbox.ts'
import { shellWords } from '../shell-words.ts'
import { type CommandProcess, startProcess } from './command-process.ts'
import type { ShellOrders } from './contract.ts'

const EXCERPT_CHARACTERS = 6000

/** For a shell that starts before its command is known. It leaves if its input ends first. */
const AWAIT_COMMAND = `IFS= read -r -d '' command && exec "$BASH" -c "$command" bash </dev/null`

const UNCONFINED = { program: 'bash', args: ['-c'], close: async () => {} }

export interface Shell {
  /** Gives the result once every process of the command has gone. */
  run(command: string, signal: AbortSignal): Promise<CheckResult>
  /** Ends it if it was never used, and closes its sandbox. */
  close(): Promise<void>
}

/** After a syntax error inside `[[ ]]`, `bash -c` exits with 0, which would be a pass. `eval` fails. */
function strictly(command: string): string {
  return command.includes('[[') ? shellWords(['eval', command]) : command
}

/** `early` starts its process now, to wait for the command. */
export async function openShell(orders: ShellOrders, mark: string, early: boolean): Promise<Shell> {
  const { cwd, confinement } = orders
  const env = { ...orders.env, ...(!orders.asGiven && { CI: 'true', PORT: String(await freePort()) }) }
  let sandbox: Omit<Sandbox, 'refresh'> = UNCONFINED
  try {
    if (confinement) {
      const { openSandbox } = await import('../sandbox/sandbox.ts')
      sandbox = await openSandbox({ cwd, env: orders.env, confinement })
    }
  } catch (error) {
    const output = `Not run, because the sandbox could not start: ${messageOf(error)}. Run \`echelon doctor\`.`
    return { run: async (command) => ({ command, outcome: 'failed', output, ms: 0 }), close: async () => {} }
  }

  const start = (command: string): CommandProcess =>
    startProcess(sandbox.program, [...sandbox.args, command], { cwd, env, mark, hasInput: early })
  let waiting = early ? start(AWAIT_COMMAND) : null
  return {
    async run(command, signal) {
      const started = performance.now()
      const running = waiting ?? start(strictly(command))
      waiting = null
      running.send(`${strictly(command)}\0`)
      const seconds = Math.round(orders.timeoutMs / 1000)
      using _limit = setTimeout(
        running.end,
        orders.timeoutMs,
        `Ended after ${seconds} seconds without exiting.`,
      )
      using _stop = addAbortListener(signal, () => running.end('Stopped.'))
      const { failure, output } = await running.ended
      return {
        command,
        outcome: failure === null ? 'passed' : 'failed',
        output: [excerpt(output, EXCERPT_CHARACTERS).trimEnd(), failure].filter(Boolean).join('\n'),
        ms: Math.round(performance.now() - started),
      }
    },
    async close() {
      waiting?.end('Not needed.')
      await waiting?.ended
      await sandbox.close()
    },
  }
}
