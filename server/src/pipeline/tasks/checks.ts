// The BuildValidator's rules: which commands run on a commit, and which failures count.
import { NO_SETTINGS, type ProjectSettings } from '../../domain/projects/project.ts'
import type { Baseline, CheckResult } from '../../domain/runs/check.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { unique } from '../../domain/unique.ts'
import { peek } from '../core/turn.ts'
import { lacksItsSubject } from './absent.ts'

/** The setup command comes first, and has to succeed like any check. */
export function standingChecks({ setup, checks }: ProjectSettings): string[] {
  return setup ? [setup, ...checks] : checks
}

export function ownChecks(task: Task): string[] {
  return [...task.spec.checks, ...task.repairs]
}

/** The setup command runs with the checks, but a report counts it as one only if the plan also names it as one. */
export function isOnlySetup(run: Run, command: string): boolean {
  const { setup, checks } = run.approval?.settings ?? NO_SETTINGS
  return command === setup && !checks.includes(command) && !isTaskCheck(run, command)
}

export function countChecks(run: Run, results: CheckResult[]): number {
  return results.filter(({ command }) => !isOnlySetup(run, command)).length
}

/** The standing checks, then the given ones. */
export function withStanding(run: Run, commands: string[]): string[] {
  return unique([...standingChecks(run.approval?.settings ?? NO_SETTINGS), ...commands])
}

export function failedAtBaseline(run: Run, command: string): boolean {
  return peek(run.baseline).some((check) => check.command === command && check.outcome === 'failed')
}

export function isTaskCheck(run: Run, command: string): boolean {
  return peek(run.tasks).some((task) => ownChecks(task).includes(command))
}

/** How a standing check that this run's plan adds failed before any work. */
function addedFailure({ project, approval, baseline }: Run, command: string): Baseline | undefined {
  if (project?.settings?.checks.includes(command) || command === approval?.settings.setup) return undefined
  return peek(baseline).find((check) => check.command === command && check.outcome === 'failed')
}

/** A command that spells out what it expects was written by the plan, and is no tool of the project's. */
const ASSERTS_INLINE = /(^|[;&|(]\s*)(test|\[\[?|grep|curl|diff|cmp) |\$\{?PORT|\bassert\b/

/** It fails before any work because it checks that work. A first plan also adds the checks that the project had. */
export function isAwaited(run: Run, command: string): boolean {
  if (isTaskCheck(run, command)) return true
  const added = addedFailure(run, command)
  if (!added || added.exit === 'timeout') return false
  return !!run.project?.settings || ASSERTS_INLINE.test(command) || lacksItsSubject(added)
}

/** The plan adds it for a file or script that the run is to write, so it has to pass in the end. */
export function isToBeWritten(run: Run, command: string): boolean {
  const added = addedFailure(run, command)
  return added !== undefined && lacksItsSubject(added)
}

export function hungAtBaseline(run: Run, command: string): boolean {
  return peek(run.baseline).some((check) => check.command === command && check.exit === 'timeout')
}

/** A standing check that hung before any work, and that no task is to repair, is not waited for again. */
export function hangsAnyway(run: Run, command: string): boolean {
  return hungAtBaseline(run, command) && !run.project?.empty && !isTaskCheck(run, command)
}

/** A check that was flaky earlier is still shown as flaky when it passes. */
export function stillFlaky(results: CheckResult[], earlier: CheckResult[]): CheckResult[] {
  const flaky = earlier.filter(({ outcome }) => outcome === 'flaky').map(({ command }) => command)
  return results.map((result) =>
    result.outcome === 'passed' && flaky.includes(result.command) ? { ...result, outcome: 'flaky' } : result,
  )
}

/** A timeout ends its batch, so nothing may excuse it. */
export function timedOut({ exit }: CheckResult): boolean {
  return exit === 'timeout'
}

/**
 * The failures that a task must fix. A standing check that failed before any work is not the task's fault,
 * until it has passed on the run's branch. `current` says that the commit holds all of that branch.
 */
export function failuresOf(run: Run, task: Task, results: CheckResult[], current: boolean): CheckResult[] {
  const excused = (command: string): boolean =>
    !results.some((result) => result.command === command && timedOut(result)) &&
    failedAtBaseline(run, command) &&
    !ownChecks(task).includes(command) &&
    !(current && run.fixedChecks.includes(command))
  const failed = results.filter(({ outcome }) => outcome === 'failed')
  if (failed.every(({ command }) => excused(command))) return []
  // A setup that fails is the likeliest cause of every other failure, so it is shown with them.
  return failed.filter(({ command }) => !excused(command) || command === run.approval?.settings.setup)
}

/** On the final commit only a standing check that the repository was already failing goes unrepaired. */
export function finalFailures(run: Run, results: CheckResult[]): CheckResult[] {
  const listed = new Set(run.tasks.flatMap(ownChecks))
  const inherited = (command: string): boolean =>
    !run.project?.empty &&
    failedAtBaseline(run, command) &&
    !listed.has(command) &&
    !isToBeWritten(run, command) &&
    !run.fixedChecks.includes(command)
  return results.filter(
    (result) => timedOut(result) || (result.outcome === 'failed' && !inherited(result.command)),
  )
}
