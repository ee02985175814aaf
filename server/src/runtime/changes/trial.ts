// Checks a commit before the user's branch moves to it. Only commands that the chairman has approved are run.
import type { ChangeRow } from '../../domain/projects/change.ts'
import { type CheckResult, isPass } from '../../domain/runs/check.ts'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import { unique } from '../../domain/unique.ts'
import { ownChecks, standingChecks } from '../../pipeline/tasks/checks.ts'
import { loadRun } from '../../store/run-states.ts'
import type { Attempt } from '../jobs/owner.ts'
import { shellIdOf } from '../jobs/supervise.ts'
import type { ScramSwitch } from '../limits/scram.ts'
import { withProjectAsItIs } from '../projects/project.ts'
import { knownResults, type ResultParts, resultsOf } from '../proofs/results.ts'
import type { Current } from './current.ts'
import { Refusal } from './refusal.ts'

export interface TrialParts extends ResultParts {
  scram: ScramSwitch
}

/**
 * Gives the checks that fail on a commit. `work` is the same without Echelon's notes. Only the standing checks will
 * ever meet the notes again, so the tasks' own are left out if they have passed on `work`.
 */
export type Trial = (commit: string, work?: string) => Promise<CheckResult[]>

/** `changes` are in order, and are put on the user's branch or taken off it. */
export async function openTrial(
  parts: TrialParts,
  attempt: Attempt,
  { project, repository, stack }: Current,
  changes: ChangeRow[],
  action: 'accept' | 'undo',
): Promise<Trial> {
  const runs: Run[] = []
  for (const { latest_run_id } of changes)
    runs.push((await loadRun(parts.core.database, latest_run_id)).context)
  const last = runs.at(-1)
  if (!last) throw new Error('There is no change to try')
  const run = withProjectAsItIs(last, project)
  const settings = approvedSettings(run)

  const isNeeded = (run: number | undefined): boolean => changes.some(({ needs }) => needs.includes(run ?? 0))
  const checksOf = (some: Run[]): string[] =>
    action === 'accept' ? some.flatMap(({ tasks }) => tasks.flatMap(ownChecks)) : []
  const topmost = runs.filter((_, index) => !isNeeded(changes[index]?.run_id))
  const known = runs.flatMap(({ results, baseline }) => (action === 'accept' ? results : baseline))
  const outcomes = (command: string): boolean[] =>
    known.filter((result) => result.command === command).map(({ outcome }) => isPass(outcome))
  const isExpectedToPass = (command: string): boolean =>
    outcomes(command).length > 0 && outcomes(command).every(Boolean)
  const isWorthRunning = (command: string): boolean =>
    command === settings.setup || outcomes(command).length === 0 || outcomes(command).some(Boolean)
  const binding = unique([...standingChecks(settings), ...checksOf(topmost)]).filter(isWorthRunning)
  const ofNeeded = unique(checksOf(runs)).filter(
    (command) => isWorthRunning(command) && !binding.includes(command),
  )
  const builtOnOthers = changes.filter(({ run_id, needs }) => needs.length > 0 && !isNeeded(run_id))

  async function beforeRunning(): Promise<void> {
    if (parts.scram.isOn()) throw new Refusal((say) => say.halted)
    await parts.sandbox.wait(run.id, attempt.signal)
    // One job may run several batches, and a spool from before a restart may be of another commit.
    await parts.runners.remove(shellIdOf(attempt.id))
  }

  async function failuresOn(commit: string, commands: string[], judgesWork: boolean): Promise<CheckResult[]> {
    const wanted = { commit, commands, base: stack.tip, judgesWork, beforeRunning }
    return (await resultsOf(parts, { ...attempt, run }, wanted)).filter(({ outcome }) => !isPass(outcome))
  }

  /** A change may outdate the checks of one that it needs. Those count, unless they fail on it as it was delivered. */
  async function bindingFailuresOn(commit: string, work: string): Promise<CheckResult[]> {
    const trees = await Promise.all(builtOnOthers.map(({ head }) => repository.treeOf(head)))
    const isAsDelivered = trees.length > 0 && trees.includes(await repository.treeOf(work))
    const all = isAsDelivered ? binding : [...binding, ...ofNeeded]
    const onWork =
      work !== commit && (await knownResults(parts, { ...attempt, run }, { commit: work, commands: all }))
    const hasPassed = onWork && onWork.every(({ outcome }) => isPass(outcome))
    const standing = all.filter((command) => standingChecks(settings).includes(command))
    let failed = await failuresOn(commit, hasPassed ? standing : all, true)
    for (const { head } of builtOnOthers) {
      const doubted = commandsOf(failed).filter((command) => ofNeeded.includes(command))
      if (doubted.length === 0) break
      const setup = binding.filter((command) => command === settings.setup)
      const outdated = commandsOf(await failuresOn(head, [...setup, ...doubted], false))
      failed = failed.filter(({ command }) => !doubted.includes(command) || !outdated.includes(command))
    }
    return failed
  }

  return async (commit, work = commit) => {
    const failed = await bindingFailuresOn(commit, work)
    if (failed.length === 0 || commandsOf(failed).some(isExpectedToPass)) return failed
    // A check that was added later is no fault of these changes if it fails on the user's branch as it is.
    const failing = commandsOf(await failuresOn(stack.tip, binding, false))
    return failed.filter(({ command, exit }) => exit === 'timeout' || !failing.includes(command))
  }
}

const commandsOf = (results: CheckResult[]): string[] => results.map(({ command }) => command)
