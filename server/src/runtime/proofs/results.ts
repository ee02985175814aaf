// The one way to a check's result. A command runs only where its result on that tree is not known, nor on its way.
import { addAbortListener } from 'node:events'
import { mapStrings, storable } from '../../domain/clean.ts'
import type { CheckResult } from '../../domain/runs/check.ts'
import { timedOut } from '../../pipeline/tasks/checks.ts'
import type { Runners } from '../../runner/contract.ts'
import { checkResults, saveCheckResults } from '../../store/check-results.ts'
import type { CheckAttempt } from '../jobs/owner.ts'
import { shellIdOf } from '../jobs/supervise.ts'
import { type Batch, type CheckParts, runChecks, withoutRunning } from './checks.ts'
import { keyChecks, type KeyedCheck, type KeyParts } from './result-keys.ts'
import { type Asking, rowsOf, sortOut } from './reuse.ts'

export interface ResultParts extends CheckParts, KeyParts {
  runners: Runners
}

interface Wanted extends Batch {
  /** False at the baseline and on a proof's trees. */
  holdsWork?: boolean
  /** Called only if a command has to run. */
  beforeRunning?: () => Promise<void>
}

/** By key. A key names its host, and a host has one server. */
const underWay = new Map<string, Promise<unknown>>()

export async function resultsOf(
  parts: ResultParts,
  attempt: CheckAttempt,
  wanted: Wanted,
): Promise<CheckResult[]> {
  const { run, job, signal } = attempt
  const { commit, commands, holdsWork = true } = wanted
  const asking = { run, holdsWork, isLive: job !== undefined }
  const skipped = commands.flatMap((command) => withoutRunning(run, command) ?? [])
  const runnable = commands.filter((command) => !skipped.some((result) => result.command === command))
  const checks = runnable.length > 0 ? await keyChecks(parts, run, commit, runnable) : []
  const keys = checks.map(({ key }) => key)

  for (;;) {
    const before = new Map(underWay)
    const rows = keys.length > 0 ? await checkResults(parts.core.database, run.id, keys) : []
    const { known, toRun } = sortOut(asking, checks, rows)
    const unknown = toRun.filter(({ command }) => !known.some((result) => result.command === command))
    // One that ended during the query may have saved its results after it.
    const other = unknown.map(({ key }) => underWay.get(key) ?? before.get(key)).find(Boolean)
    if (other) {
      await untilSettled(other, signal)
      continue
    }
    const running = toRun.length > 0 ? runAndKeep(parts, attempt, asking, wanted, toRun) : Promise.resolve([])
    const ended = running.finally(() => unknown.forEach(({ key }) => underWay.delete(key)))
    for (const { key } of unknown) underWay.set(key, ended)
    const results = [...skipped, ...(await ended), ...known]
    return commands.flatMap((command) => results.find((result) => result.command === command) ?? [])
  }
}

async function runAndKeep(
  parts: ResultParts,
  attempt: CheckAttempt,
  asking: Asking,
  wanted: Wanted,
  checks: KeyedCheck[],
): Promise<CheckResult[]> {
  const { core, runners } = parts
  const commands = checks.map(({ command }) => command)
  const runner = shellIdOf(attempt.id)
  await wanted.beforeRunning?.()
  const hadStarted = runners.has(runner)
  const results = await runChecks(parts, attempt, { ...wanted, commands }, asking.holdsWork)
  // The job's runner was started for other commands, before a restart or for an earlier batch.
  if (hadStarted && results.length < commands.length && !results.some(timedOut)) {
    await runners.remove(runner)
    return runAndKeep(parts, attempt, asking, wanted, checks)
  }

  // A copied file or a tool may have changed meanwhile.
  const keysNow = await keyChecks(parts, asking.run, wanted.commit, commands)
  const steady = checks.filter(({ key }, at) => key === keysNow[at]?.key)
  const clean = mapStrings(results, (text, key) => storable(key === 'output' ? core.redact(text) : text))
  await saveCheckResults(core.database, rowsOf(asking, steady, clean, !hadStarted))
  return results
}

async function untilSettled(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  const { promise: aborted, resolve } = Promise.withResolvers<unknown>()
  using _ = addAbortListener(signal, resolve)
  await Promise.race([work.catch(() => {}), aborted])
  signal.throwIfAborted()
}
