// What the checks' results on each tree prove.
import path from 'node:path'
import { type Baseline, type CheckResult, isPass, testsRun } from '../domain/runs/check.ts'
import { type Trial, trialOf } from '../domain/runs/proof.ts'
import { lacksItsSubject } from '../pipeline/tasks/absent.ts'
import { means } from './conventions.ts'
import { startsOf, type Tree } from './named.ts'
import type { SortedFile } from './trees.ts'

/** What the checks gave before the task, and on its commit. */
export interface Known {
  before: Baseline[]
  results: CheckResult[]
}

const resultOf = <Result extends Baseline>(results: Result[], command: string): Result | undefined =>
  results.find((result) => result.command === command)

const evidence = ({ command, output }: CheckResult): Partial<Trial> => ({ command, output })

const COVERAGE = /coverage.*(threshold|not reached|fail-under)/i

/** The first check that passes only because tests were changed. `old` is from the commit with the base's tests. */
export function brokenOldTests(
  { before, results }: Known,
  old: CheckResult[],
  undone: SortedFile[],
  base: Tree,
): Trial | null {
  const onlyAdds = undone.every(({ change, removed }) => change === 'added' && removed === 0)
  const broken = old.find((result) => {
    const { command, counts, outcome, output } = result
    const now = resultOf(results, command)
    if (outcome !== 'failed') return false
    if (!isPass(now?.outcome)) return !!now?.counts && (counts?.failed ?? 0) > now.counts.failed
    if (counts && counts.failed > 0) return true
    if (counts?.broken === 0 && COVERAGE.test(output)) return false
    if (isPass(resultOf(before, command)?.outcome))
      return !onlyAdds || undone.some(({ role }) => role !== 'test')

    // It failed before the work too, which may be because what it looks for was still to be written.
    const starts = startsOf(command, base)
    const readsTests = starts.some(
      ({ kind, words }) =>
        kind === 'reader' && words.some((word) => undone.some((file) => means(word, file.path))),
    )
    if (lacksItsSubject(result) || readsTests) return false
    const runsOldFile = starts.some(
      ({ kind, words }) =>
        kind !== 'reader' && words.some((word) => base.paths.includes(path.normalize(word))),
    )
    return !onlyAdds || runsOldFile || (counts?.broken ?? 0) > 0
  })
  return broken ? trialOf('old_tests_fail', evidence(broken)) : null
}

/** What can be said of the old tests when none is broken. */
export function keptOldTests(old: CheckResult[], undone: SortedFile[], changed: string[]): Trial {
  if (changed.length > 0) return trialOf('declared')
  const tried = old.filter((result) => isPass(result.outcome) || !lacksItsSubject(result))
  if (tried.length > 0 && tried.every(({ outcome }) => isPass(outcome))) return trialOf('still_pass')
  return trialOf(undone.some(({ role, removed }) => role && removed > 0) ? 'untried' : 'untouched')
}

const MISSING =
  /Cannot find (module|package|name)|Could not find|Failed to (resolve|load url)|ERR_MODULE_NOT_FOUND|does not provide an export|Named export .* not found|has no exported member|is not a (function|constructor)|No module named|cannot import name|module '\S+' has no attribute|undefined: \w|undefined \(type|no required module provides|is not in std|no non-test Go files|unresolved import|cannot find (function|value|type|struct|symbol)|no method named|file not found for module|undefined reference|implicit declaration|No such file|can't open file/
const ASSERTION =
  /Assertion(Error| failed)|assertion .*failed|^E +assert |^\s*(Expected|Received)\b|--- FAIL/m

/** It failed only for lack of a file or a name that the change brings. */
function onlyLacksNewCode(result: CheckResult, files: SortedFile[]): boolean {
  if (result.exit === 126 || result.exit === 127 || lacksItsSubject(result)) return true
  if (ASSERTION.test(result.output)) return false
  const wordsOf = (text: string): string[] => text.match(/[\w$-]+/g) ?? []
  const brought = new Set(
    files
      .filter(({ role }) => !role)
      .flatMap(({ path: file, change, before, after }) => {
        const old = new Set(wordsOf(before))
        return wordsOf(change === 'added' ? `${file}\n${after}` : after).filter((word) => !old.has(word))
      }),
  )
  const lines = result.output.split('\n').filter((line) => MISSING.test(line))
  return lines.some((line) =>
    wordsOf(line.replace(MISSING, ' ').replace(/\w*Error\b/, '')).some((word) => brought.has(word)),
  )
}

/** `without` is from the base with the commit's tests. `wanted` are the checks of which one must fail there. */
export function seenFailing(
  { results }: Known,
  without: CheckResult[],
  wanted: string[],
  files: SortedFile[],
): Trial {
  const tried = without.filter(({ command }) => wanted.includes(command))
  const failed = tried.filter(({ outcome, exit }) => outcome === 'failed' && exit !== 'unstarted')
  const real = failed.filter((result) => !onlyLacksNewCode(result, files))
  const shown = real.find(({ counts }) => counts?.failed) ?? real[0] ?? failed[0]
  if (shown) return trialOf(real.length > 0 ? 'seen_failing' : 'only_missing', evidence(shown))

  // Tests inside a new file of the product cannot run without that file.
  const hasInnerTests = files.some(
    ({ role, change, touchesTests }) => !role && touchesTests && change === 'added',
  )
  const grew = tried.find((result) => testsRun(resultOf(results, result.command)) > testsRun(result))
  if (hasInnerTests && grew) return trialOf('only_missing', { command: grew.command })
  const [first] = tried
  const allRan = wanted.every((command) => isPass(resultOf(tried, command)?.outcome))
  return first && allRan ? trialOf('passes_without', evidence(first)) : trialOf('untried')
}

/** A check that passes, and runs fewer tests than it did. With `isAllowed`, the allowed changes may account for that. */
export function fewerTests({ before, results }: Known, old: CheckResult[], isAllowed: boolean): Trial | null {
  for (const result of results.filter(({ outcome }) => isPass(outcome))) {
    const [base, withOld] = [resultOf(before, result.command), resultOf(old, result.command)]
    const floor = testsRun(isAllowed ? withOld : base)
    // New tests must not make up for old ones that the product's own code keeps from running.
    const oldRan = !isAllowed && isPass(withOld?.outcome) ? testsRun(withOld) : Infinity
    const ran = Math.min(testsRun(result), oldRan)
    if (ran < floor) return trialOf('fewer_ran', { ...evidence(result), before: floor, after: ran })
  }
  return null
}

/** `expectedToFail` is the number of new tests that the runner's counts may show as passes. */
export function moreSkipped({ before, results }: Known, expectedToFail: number): Trial | null {
  for (const result of results.toSorted((a, b) => testsRun(b) - testsRun(a))) {
    const was = resultOf(before, result.command)?.counts?.skipped ?? 0
    const is = Math.max(result.counts?.skipped ?? 0, was + expectedToFail)
    if (is > was) return trialOf('more_skipped', { ...evidence(result), before: was, after: is })
  }
  return null
}

/** A check that exits with 0 though its runner reports failures, as it did not before. */
export function hiddenFailures({ before, results }: Known): Trial | null {
  const hides = (result: Baseline | undefined): boolean =>
    result?.outcome === 'passed' && (result.counts?.failed ?? 0) > 0
  const found = results.find(
    (result) => hides(result) && !hides(resultOf(before, result.command)) && !result.command.startsWith('!'),
  )
  return found ? trialOf('hidden_failures', evidence(found)) : null
}

/** One of the task's own checks passes with no test run. */
export function noneRan({ results }: Known, own: string[]): Trial | null {
  const found = results.find(
    (result) => own.includes(result.command) && isPass(result.outcome) && result.counts && !testsRun(result),
  )
  return found ? trialOf('none_ran', evidence(found)) : null
}

/** Checks overlap, so the one that ran most speaks for all. */
export function counted({ before, results }: Known): Trial {
  const [most] = results.toSorted((a, b) => testsRun(b) - testsRun(a))
  if (!most || testsRun(most) === 0) return trialOf('uncounted')
  const { command } = most
  return trialOf('counted', { command, before: testsRun(resultOf(before, command)), after: testsRun(most) })
}
