// Which kept results answer a batch of checks, and which commands are left to run.
import { type CheckResult, isPass } from '../../domain/runs/check.ts'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import { finalFailures } from '../../pipeline/tasks/checks.ts'
import { mayUse } from '../../proof/depends.ts'
import type { KeptResult, NewResult } from '../../store/check-results.ts'
import type { KeyedCheck } from './result-keys.ts'

const HOUR_MS = 3_600_000

/** How long other runs may use a pass. No key tells what a service, a host or a path outside the repository holds. */
const SHARED_MS = { usual: 7 * 24 * HOUR_MS, reachingOut: HOUR_MS }

/** How long a run reuses a failure that it expected. After that the check runs again, in case the machine caused it. */
const FAILURE_MS = HOUR_MS

export interface Asking {
  run: Run
  /** False at the baseline and on a proof's trees, where failures are expected and there is no work to rewrite. */
  judgesWork: boolean
  /** False once the run has ended, when its change is accepted or undone. */
  isLive: boolean
}

export interface Sorted {
  known: CheckResult[]
  /** The checks that are not known, after the setup command and the known ones whose files they may use. */
  toRun: KeyedCheck[]
}

export function sortOut(asking: Asking, checks: KeyedCheck[], rows: KeptResult[]): Sorted {
  const { run } = asking
  const { setup, checks: standing } = approvedSettings(run)
  const byKey = new Map(rows.map((row) => [row.key, row]))
  const known: CheckResult[] = []
  const unknown: string[] = []
  const needed = new Set<string>()
  for (const check of checks) {
    const row = byKey.get(check.key)
    const before = usedBy(run, check, known)
    // One task's check does not need another's to pass, but any check may need a standing one.
    const isInDoubt = (command: string): boolean =>
      command === setup || standing.includes(command) || !isPass(row?.result.outcome)
    if (row && stands(asking, row) && isSameSet(row.ran_after, before) && !unknown.some(isInDoubt)) {
      known.push(row.run_id === run.id ? row.result : { ...row.result, from_run: row.run_id })
      continue
    }
    unknown.push(check.command)
    for (const command of [check.command, ...before, ...(setup ? [setup] : [])]) needed.add(command)
  }
  // What is run again for its files may itself need an earlier one's.
  for (const [at, check] of [...checks.entries()].toReversed()) {
    if (!needed.has(check.command)) continue
    const earlier = checks.slice(0, at).map(({ command }) => command)
    for (const command of usedBy(run, check, known)) if (earlier.includes(command)) needed.add(command)
  }
  return { known, toRun: checks.filter(({ command }) => needed.has(command)) }
}

/** `isShared` is false where the key may not say what they ran with. */
export function rowsOf(
  { run, judgesWork }: Asking,
  ran: KeyedCheck[],
  results: CheckResult[],
  isShared: boolean,
): NewResult[] {
  const { setup, read, hosts, ports } = approvedSettings(run)
  const sharedMs = SHARED_MS[read.length + hosts.length + ports.length > 0 ? 'reachingOut' : 'usual']
  // The other results say nothing without the setup.
  const failedSetup = results.find(({ command, outcome }) => command === setup && !isPass(outcome))
  return (failedSetup ? [failedSetup] : results).flatMap((result, at) => {
    const check = ran.find(({ command }) => command === result.command)
    if (!check) return []
    return {
      key: check.key,
      run_id: run.id,
      result,
      ran_after: usedBy(run, check, results.slice(0, at)),
      judged_work: judgesWork,
      shared_ms: isShared && isPass(result.outcome) ? sharedMs : 0,
    }
  })
}

/** Of the earlier checks, those that may have prepared something for this one: files, or a service. */
function usedBy(run: Run, check: KeyedCheck, earlier: CheckResult[]): string[] {
  const { setup, ports } = approvedSettings(run)
  return earlier
    .filter((result) => result.command !== setup && (ports.length > 0 || mayUse(check, result)))
    .map(({ command }) => command)
}

function stands(
  { run, judgesWork, isLive }: Asking,
  { result, run_id, judged_work, age_ms }: KeptResult,
): boolean {
  // Whether a rewrite fails a check depends on the work.
  if (judgesWork && result.rewrote && !(judged_work && run_id === run.id)) return false
  if (isPass(result.outcome)) return true
  const hasExited = typeof result.exit === 'number' && result.exit !== 0
  if (!hasExited || result.command === approvedSettings(run).setup) return false
  // A failure may be the machine's, so it is tried again unless the repository had it before any work.
  if (judgesWork) return judged_work && finalFailures(run, [result]).length === 0
  return isLive && age_ms < FAILURE_MS
}

function isSameSet(one: string[], other: string[]): boolean {
  return one.length === other.length && one.every((item) => other.includes(item))
}
