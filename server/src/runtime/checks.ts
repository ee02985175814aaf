// The BuildValidator: approved commands, on a fresh checkout of the exact commit.
import type { CheckResult } from '../domain/check.ts'
import type { Run } from '../domain/run.ts'
import type { ShellOrders } from '../runner/contract.ts'
import { confinementOf } from './confinement.ts'
import type { Attempt, Runtime } from './context.ts'
import { jobWorktree, removeRoom, repositoryOf, type Room } from './places.ts'
import { superviseShell } from './supervise.ts'

export async function runChecks(
  runtime: Runtime,
  attempt: Attempt,
  { kind, commit, commands }: { kind: string; commit: string; commands: string[] },
): Promise<CheckResult[]> {
  const { run, id } = attempt
  const missing = new Map(run.missingTools.map(({ command, tool }) => [command, tool]))
  const runnable = commands.filter((command) => !missing.has(command))
  let results: CheckResult[] = []
  if (runnable.length > 0) {
    results = await superviseShell(runtime, attempt, async () => {
      const source = { base: commit, copy: run.approval?.settings.copy ?? [], throwaway: true }
      const { path } = await repositoryOf(runtime, run).openWorktree(jobWorktree(id), source)
      // At the baseline and without the fix, failures are expected, so they are not given a second try.
      return {
        ...shellOrders(runtime, run, runnable, path),
        rerun: !['check_baseline', 'check_regression'].includes(kind),
      }
    }).finally(() => removeRoom(runtime, attempt))
  }
  return commands.map(
    (command) =>
      results.find((result) => result.command === command) ?? {
        command,
        outcome: 'unverified',
        output: `Not run: this host has no ${missing.get(command)}.`,
        ms: 0,
      },
  )
}

/** Prepares a worker's worktree, once. Gives the result only if it failed. */
export async function runSetup(
  runtime: Runtime,
  attempt: Attempt,
  room: Room,
  worktree: string,
): Promise<CheckResult | undefined> {
  const { run } = attempt
  const setup = run.approval?.settings.setup
  const isEmpty = run.project?.empty === true && room.commit === run.base
  if (!setup || isEmpty || run.missingTools.some(({ command }) => command === setup)) return undefined
  const repository = repositoryOf(runtime, run)
  if (await repository.isPrepared(worktree)) return undefined
  const results = await superviseShell(runtime, attempt, async () =>
    shellOrders(runtime, run, [setup], room.path),
  )
  await repository.markPrepared(worktree)
  return results.find(({ outcome }) => outcome === 'failed')
}

function shellOrders(runtime: Runtime, run: Run, commands: string[], cwd: string): ShellOrders {
  const { env, timeouts } = runtime.config
  const caches = repositoryOf(runtime, run).cacheVariables()
  return {
    type: 'shell',
    commands,
    cwd,
    env: { ...env, ...caches },
    confinement: confinementOf(runtime, run),
    timeoutMs: timeouts.checkMs,
    rerun: false,
  }
}
