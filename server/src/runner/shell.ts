// Inside a runner: runs approved shell commands, one after another.
import type { CheckResult } from '../domain/check.ts'
import { openShell, type Shell } from './command.ts'
import type { Cut, ShellEnd, ShellOrders } from './contract.ts'

/**
 * A sandbox takes longer to start than a quick command takes to run, so after one the next few start ahead.
 * A sandbox hides what the machine held when it started, so one that has waited long is not used.
 */
const AHEAD = { shells: 3, quickMs: 250, staleMs: 1000 }

interface Duty {
  mark: string
  control: { signal: AbortSignal }
}

export async function runShell(orders: ShellOrders, { mark, control: { signal } }: Duty): Promise<ShellEnd> {
  const ahead: { shell: Promise<Shell>; at: number }[] = []
  const closing: Promise<void>[] = []
  const close = (shell: Promise<Shell>): void =>
    void closing.push(shell.then((open) => open.close()).catch(() => {}))

  async function run(command: string): Promise<CheckResult> {
    let next = ahead.shift()
    for (; next && performance.now() - next.at > AHEAD.staleMs; next = ahead.shift()) close(next.shell)
    const shell = next?.shell ?? openShell(orders, mark, false)
    return (await shell).run(command, signal).finally(() => close(shell))
  }

  function openAhead(left: number): void {
    while (ahead.length < Math.min(left, AHEAD.shells)) {
      const shell = openShell(orders, mark, true)
      // A failure is met where the shell is used.
      shell.catch(() => {})
      ahead.push({ shell, at: performance.now() })
    }
  }

  // A waiting shell reads its command up to a NUL.
  const mayOpenAhead = orders.confinement && !orders.commands.some((command) => command.includes('\0'))
  const results: CheckResult[] = []
  try {
    for (const command of orders.commands) {
      let result = await run(command)
      if (result.outcome === 'failed' && orders.rerun && !signal.aborted) {
        if ((await run(command)).outcome === 'passed') result = { ...result, outcome: 'flaky' }
      }
      if (signal.aborted) return { ok: false, failure: signal.reason as Cut }
      results.push(result)
      if (mayOpenAhead && result.ms < AHEAD.quickMs) openAhead(orders.commands.length - results.length)
    }
    return { ok: true, results }
  } finally {
    for (const { shell } of ahead) close(shell)
    await Promise.all(closing)
  }
}
