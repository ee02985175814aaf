// The one way to a check's result. A command runs only where its result on that tree is not known, nor on its way.
import { addAbortListener } from 'node:events'
import { mapStrings, storable } from '../../domain/clean.ts'
import { type CheckResult, isPass } from '../../domain/runs/check.ts'
import type { Run } from '../../domain/runs/run.ts'
import { hangsAnyway, timedOut } from '../../pipeline/tasks/checks.ts'
import type { Runners } from '../../runner/contract.ts'
import { checkResults, saveCheckResults } from '../../store/check-results.ts'
import type { CheckAttempt } from '../jobs/owner.ts'
import { shellIdOf } from '../jobs/supervise.ts'
import { type Batch, type CheckParts, runChecks } from './checks.ts'
import { keyChecks, type KeyedCheck, type KeyParts } from './result-keys.ts'
import { type Asking, rowsOf, type Sorted, sortOut } from './reuse.ts'

export interface ResultParts extends CheckParts, KeyParts {
  runners: Runners
}

interface Wanted extends Batch {
  /** False at the baseline and on a proof's trees. */
  judgesWork?: boolean
  /** A failure here counts against the work, so none is taken as known. */
  mustPass?: boolean
  /** Takes no result from another run. */
  afresh?: boolean | undefined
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
  for (;;) {
    const before = new Map(underWay)
    const { known, toRun } = await lookUp(parts, attempt, wanted)
    if (toRun.length === 0) return inOrderOf(wanted, known)
    const keys = toRun.flatMap(({ command, key }) =>
      known.some((each) => each.command === command) ? [] : key,
    )
    // One that ended meanwhile may have saved its results after they were looked for.
    const other = keys.map((key) => underWay.get(key) ?? before.get(key)).find(Boolean)
    if (other) {
      await untilSettled(other, attempt.signal)
      continue
    }
    const running = runAndKeep(parts, attempt, wanted, toRun).finally(() =>
      keys.forEach((key) => underWay.delete(key)),
    )
    for (const key of keys) underWay.set(key, running)
    return inOrderOf(wanted, [...(await running), ...known])
  }
}

/** Null if any command would have to run. */
export async function knownResults(
  parts: ResultParts,
  attempt: CheckAttempt,
  wanted: Wanted,
): Promise<CheckResult[] | null> {
  const { known, toRun } = await lookUp(parts, attempt, wanted)
  return toRun.length === 0 ? inOrderOf(wanted, known) : null
}

async function lookUp(parts: ResultParts, attempt: CheckAttempt, wanted: Wanted): Promise<Sorted> {
  const { run } = attempt
  const skipped = wanted.commands.flatMap((command) => withoutRunning(run, command) ?? [])
  const runnable = wanted.commands.filter((command) => !skipped.some((result) => result.command === command))
  if (runnable.length === 0) return { known: skipped, toRun: [] }
  const checks = await keyChecks(parts, run, wanted.commit, runnable)
  const keys = checks.map(({ key }) => key)
  const rows = await checkResults(parts.core.database, run.id, keys)
  const usable = rows
    .filter(({ run_id }) => !wanted.afresh || run_id === run.id)
    .filter(({ result }) => !wanted.mustPass || isPass(result.outcome))
  const { known, toRun } = sortOut(askingOf(attempt, wanted), checks, usable)
  return { known: [...skipped, ...known], toRun }
}

function withoutRunning(run: Run, command: string): CheckResult | null {
  const tool = run.missingTools.find((missing) => missing.command === command)?.tool
  if (tool) return { command, outcome: 'unverified', output: `Not run: this host has no ${tool}.`, ms: 0 }
  if (!hangsAnyway(run, command)) return null
  const output = 'Not run again: before any work, it did not end within ECHELON_CHECK_SECONDS.'
  return { command, outcome: 'failed', output, ms: 0 }
}

function askingOf({ run, job }: CheckAttempt, { judgesWork = true }: Wanted): Asking {
  return { run, judgesWork, isLive: job !== undefined }
}

function inOrderOf({ commands }: Wanted, results: CheckResult[]): CheckResult[] {
  return commands.flatMap((command) => results.find((result) => result.command === command) ?? [])
}

async function runAndKeep(
  parts: ResultParts,
  attempt: CheckAttempt,
  wanted: Wanted,
  checks: KeyedCheck[],
): Promise<CheckResult[]> {
  const { core, runners } = parts
  const asking = askingOf(attempt, wanted)
  const commands = checks.map(({ command }) => command)
  const runner = shellIdOf(attempt.id)
  await wanted.beforeRunning?.()
  const hadStarted = runners.has(runner)
  const prepares = (command: string): boolean =>
    checks.some((check) => check.command === command && check.prepares)
  const results = (await runChecks(parts, attempt, { ...wanted, commands }, asking.judgesWork)).map(
    (result): CheckResult =>
      result.left && prepares(result.command) ? { ...result, left: 'files' } : result,
  )
  // The job's runner was started for other commands, before a restart or for an earlier batch.
  if (hadStarted && results.length < commands.length && !results.some(timedOut)) {
    await runners.remove(runner)
    return runAndKeep(parts, attempt, wanted, checks)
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
