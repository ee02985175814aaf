// Inside a runner: runs a batch of checks so that each result is about the commit, and nothing else.
import { setTimeout as sleep } from 'node:timers/promises'
import { type CheckResult, leftNoFiles } from '../domain/runs/check.ts'
import { type CheckFolder, openCheckFolder, type Rewrite } from '../workspace/check-folder.ts'
import type { Checking } from './contract.ts'
import { changesAgain, describeRewrites, describeUndoneSetup, isStamp } from './rewrites.ts'

/** A stamp may hold the time in whole seconds. */
const STAMP_STEP_MS = 1000

const MOST_NAMED = 200

/** A checkout in which nothing has run yet. */
export interface Fresh {
  isSecondTry: boolean
  /** To be called when the times of its files have been changed. */
  restamp?: () => void
}

type RunCommand = (command: string, fresh?: Fresh) => Promise<CheckResult>

/** Checks that come after the last allowed timeout get no result. */
export async function runChecks(
  commands: string[],
  checking: Checking,
  run: RunCommand,
): Promise<CheckResult[]> {
  const folder = await openCheckFolder(checking.folder)
  try {
    const first = await runInTurn(commands, checking, folder, run)
    const last = first.findLastIndex(({ outcome, exit }) => outcome === 'failed' && exit !== 0)
    const ranAway = first.some(({ exit }) => exit === 'timeout' || exit === 'flood')
    if (!checking.secondTry || last === -1 || ranAway) return first

    // The checks before it run again too, since it may need what they prepare. Tests that left nothing prepare nothing.
    const again = first
      .slice(0, last + 1)
      .filter((result) => result.outcome === 'failed' || !result.counts || !leftNoFiles(result))
    await folder.renew()
    const second = await runInTurn(
      again.map(({ command }) => command),
      checking,
      folder,
      run,
      true,
    )
    return first.map((result) => {
      const { outcome, counts, left } = second.find(({ command }) => command === result.command) ?? {}
      return result.outcome === 'failed' && outcome === 'passed'
        ? { ...result, outcome: 'flaky', counts, left }
        : result
    })
  } finally {
    await folder.close()
  }
}

async function runInTurn(
  commands: string[],
  checking: Checking,
  folder: CheckFolder,
  run: RunCommand,
  isSecondTry = false,
): Promise<CheckResult[]> {
  const fresh = { isSecondTry, restamp: () => folder.restamp() }
  const results: CheckResult[] = []
  for (const command of commands) {
    const result = await run(command, results.length === 0 ? fresh : undefined)
    const rewrites = await folder.rewrites()
    const suspects = rewrites.filter(({ path }) => isSuspect(path, result, checking))
    const inDoubt = result.outcome === 'passed' && suspects.length > 0
    const latest = inDoubt ? await runAgain(command, folder, run) : rewrites
    const repairs = suspects.filter((suspect) => {
      const again = latest.find(({ path }) => path === suspect.path)?.written ?? null
      return !(checking.changed.includes(suspect.path)
        ? isStamp(suspect, again)
        : changesAgain(suspect, again))
    })
    const undone = results.find((earlier) => earlier.command === checking.setup)?.rewrote
    if (undone && result.outcome === 'failed') result.output += `\n${describeUndoneSetup(undone)}`
    results.push({
      ...result,
      ...(rewrites.length > 0 && { rewrote: rewrites.slice(0, MOST_NAMED).map(({ path }) => path) }),
      ...(repairs.length > 0 &&
        typeof result.exit === 'number' && {
          outcome: 'failed',
          output: `${result.output}\n${describeRewrites(repairs)}`.trimStart(),
        }),
    })
    const timeouts = results.filter(({ exit }) => exit === 'timeout').length
    if (results.length === commands.length || timeouts === checking.timeoutsAllowed) break
    if (command === checking.setup) await folder.keepAdditions()
    if (result.left !== 'nothing' || rewrites.length > 0) await folder.restore(latest)
  }
  return results
}

/** A file that the work changed, or one that a passing check rewrites only since the work. */
function isSuspect(file: string, { outcome }: CheckResult, { changed, rewrittenBefore }: Checking): boolean {
  if (changed.includes(file)) return true
  // A list that long was cut, so any file may have been on it.
  if (outcome !== 'passed' || !rewrittenBefore || rewrittenBefore.length >= MOST_NAMED) return false
  return !rewrittenBefore.includes(file)
}

async function runAgain(command: string, folder: CheckFolder, run: RunCommand): Promise<Rewrite[]> {
  await sleep(STAMP_STEP_MS)
  await run(command)
  return folder.rewrites()
}
