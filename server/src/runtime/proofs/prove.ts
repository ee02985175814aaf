// Proves a change whose checks have passed, by running them on two more trees: the commit with the base's
// tests, and the base with the commit's.
import path from 'node:path'
import { type CheckResult, type FilePatch, isPass } from '../../domain/runs/check.ts'
import { type TaskProof, type Trial, trialOf } from '../../domain/runs/proof.ts'
import type { Results } from '../../pipeline/core/events.ts'
import type { Subject } from '../../pipeline/proofs/subject.ts'
import { means, roleOf } from '../../proof/conventions.ts'
import { dependenciesOf, mayUse } from '../../proof/depends.ts'
import { startsOf } from '../../proof/named.ts'
import {
  exitingModules,
  gainedFailures,
  gainingSkips,
  reachingRunner,
  silencingOthers,
} from '../../proof/runner-code.ts'
import {
  type Change,
  type Edits,
  isEmpty,
  type SortedFile,
  sortFiles,
  withOldTests,
  withoutChange,
} from '../../proof/trees.ts'
import * as verdicts from '../../proof/verdicts.ts'
import type { Repository, TreeEntry } from '../../workspace/contract.ts'
import { inFolder, inGit, readChange, readFiles } from './read-change.ts'

type TreeName = 'old-tests' | 'no-change'

/** Runs the setup command, and then these checks, on a commit. */
export type RunOn = (name: TreeName, commit: string, commands: string[]) => Promise<CheckResult[]>

interface Proving {
  repository: Repository
  subject: Subject
  change: Change & { entries: TreeEntry[] }
  files: SortedFile[]
  runOn: RunOn
}

const SHOWN = { files: 20, characters: 8000 }

export async function prove(
  repository: Repository,
  subject: Subject,
  runOn: RunOn,
  { atOnce } = { atOnce: false },
): Promise<Results['prove']> {
  const { folder } = subject
  // A plan may give a path from the root or from the project's folder.
  const bothWays = (words: string[]): string[] =>
    words.flatMap((word) => [word, inFolder(folder, word) || '**'])
  const change = {
    ...(await readChange(repository, subject)),
    checks: subject.results.map(({ command }) => command),
    tests: bothWays(subject.tests),
    declared: bothWays(subject.declared),
    approved: subject.approved,
  }
  const files = sortFiles(change)
  const proving = { repository, subject, change, files, runOn }

  const first = tryOldTests(proving)
  const second = atOnce ? tryWithoutChange(proving) : first.then(() => tryWithoutChange(proving))
  // Neither may outlive the job, whatever becomes of the other.
  await Promise.allSettled([first, second])
  const [old, { trial: seen, failing }] = [await first, await second]
  const ran = await judgeCounts(proving, old, seen)
  const changed = files.filter((file) => file.isAllowed && file.change !== 'added').map((file) => file.path)
  const kept = old.failure ?? verdicts.keptOldTests(old.results, old.undone, changed)
  const doubted = [...(old.failure ? suspects(old.undone, old.failure) : []), ...ran.files]
  const questioned = [...new Map(doubted.map((file) => [file.id, file])).values()]
  const proof: TaskProof = {
    trials: { old_tests: kept, seen_failing: seen, tests_ran: ran.trial },
    failing,
    changed: changed.map((file) => inGit(folder, file)),
    questioned: questioned.map(({ path: file, id }) => ({ path: inGit(folder, file), id })),
  }
  return { proof, patches: await patchesOf(proving, proof.questioned) }
}

async function build(
  { repository, subject }: Proving,
  start: string,
  other: string,
  edits: Edits,
): Promise<string> {
  const taken = edits.taken.map((file) => inGit(subject.folder, file))
  const commit = taken.length > 0 ? await repository.overlay(start, other, taken) : start
  if (edits.written.length === 0) return commit
  const modes = new Map((await repository.listTree(start)).map((entry) => [entry.path, entry.mode]))
  const files = edits.written
    .map(({ path: file, text }) => ({ path: inGit(subject.folder, file), text }))
    .map((file) => ({ ...file, mode: modes.get(file.path) ?? '100644' }))
  return repository.commitTexts(commit, files, { time: 1, message: `Take the tests from ${other}` })
}

interface OldTests {
  results: CheckResult[]
  undone: SortedFile[]
  failure: Trial | null
}

async function tryOldTests(proving: Proving): Promise<OldTests> {
  const { subject, change, files, runOn } = proving
  const { edits, undone, commands } = withOldTests(change, files)
  const ran = commands.filter((command) =>
    subject.results.some((result) => result.command === command && result.exit !== undefined),
  )
  if (isEmpty(edits) || ran.length === 0 || change.base.paths.length === 0)
    return { results: [], undone, failure: null }
  const results = await runOn('old-tests', await build(proving, subject.commit, subject.base, edits), ran)
  const checks = results.filter(({ command }) => ran.includes(command))
  return { results: checks, undone, failure: verdicts.brokenOldTests(subject, checks, undone, change.base) }
}

interface Seen {
  trial: Trial
  failing: string[]
}

/** One real failure proves the change, so the standing checks run only if the task's own show none. */
async function tryWithoutChange(proving: Proving): Promise<Seen> {
  const { subject, files, runOn } = proving
  const { earlier, kind, regression, results, own, required } = subject
  if (earlier) return earlier
  if (kind && !regression) return { trial: trialOf(kind), failing: [] }
  const passing = results.filter(({ outcome }) => isPass(outcome)).map(({ command }) => command)
  const edits = withoutChange(files)
  const known = isEmpty(edits) ? knownAtBase(subject, passing) : null
  if (known) return judgeWithout(proving, known, passing)

  const commit = await build(proving, subject.base, subject.commit, edits)
  const few = withPreparations(proving, passing, [...own, ...required])
  if (few.length > 0 && few.length < passing.length) {
    const seen = judgeWithout(proving, await runOn('no-change', commit, few), passing)
    if (regression || seen.trial.verdict === 'seen_failing') return seen
  }
  return judgeWithout(proving, await runOn('no-change', commit, passing), passing)
}

/** Those of `commands` that are wanted, and the earlier ones whose files they may use. */
function withPreparations({ subject, change }: Proving, commands: string[], wanted: string[]): string[] {
  const kept: string[] = []
  for (const result of subject.results.filter(({ command }) => commands.includes(command)).toReversed()) {
    const isUsed = (later: string): boolean =>
      subject.usesServices || mayUse(dependenciesOf(later, change.commit), result)
    if (wanted.includes(result.command) || kept.some(isUsed)) kept.unshift(result.command)
  }
  return kept
}

function judgeWithout({ subject, files }: Proving, without: CheckResult[], passing: string[]): Seen {
  const wanted = subject.regression ? [subject.regression] : [...new Set([...subject.own, ...passing])]
  const trial = verdicts.seenFailing(subject, without, wanted, files)
  const lackedSetup = without.some(
    ({ command, outcome }) => command === subject.setup && outcome === 'failed',
  )
  return {
    trial: lackedSetup && trial.verdict === 'seen_failing' ? { ...trial, verdict: 'only_missing' } : trial,
    failing: without.filter(({ outcome }) => outcome === 'failed').map(({ command }) => command),
  }
}

/** With no test changed the tree is the base, where the checks may have run already. */
function knownAtBase({ before, isBeforeExact }: Subject, commands: string[]): CheckResult[] | null {
  const known = before
    .filter(
      ({ command, outcome, output }) =>
        commands.includes(command) && (isPass(outcome) || output !== undefined),
    )
    .map((result) => ({ ...result, output: result.output ?? '', ms: 0 }))
  return isBeforeExact && known.length === commands.length ? known : null
}

async function judgeCounts(
  proving: Proving,
  old: OldTests,
  seen: Trial,
): Promise<{ trial: Trial; files: SortedFile[] }> {
  const { subject, files } = proving
  // A task that may change one test still may not tamper with the results of others.
  const strict = files.map((file) =>
    file.role === 'test' ? { ...file, isAllowed: subject.approved.includes(file.id) } : file,
  )
  const reaching = reachingRunner(strict, exitingModules(files).length > 0 ? await textOfTests(proving) : [])
  if (reaching.length > 0) return { trial: trialOf('reaches_runner'), files: reaching }

  const isAllowed = files.some((file) => file.isAllowed && (file.change !== 'added' || !file.role))
  const fewer = verdicts.fewerTests(subject, old.results, isAllowed)
  if (fewer) {
    const lost = old.undone.filter(({ change }) => change !== 'added')
    const product = files.filter(({ role }) => role !== 'test' && role !== 'support')
    return { trial: fewer, files: [lost, product, files].find(({ length }) => length > 0) ?? [] }
  }
  const silencing = silencingOthers(strict)
  const silenced = silencing.length > 0 && verdicts.fewerTests(subject, [], false)
  if (silenced) return { trial: silenced, files: silencing }
  const skipping = gainingSkips(files)
  const skipped = skipping.length > 0 && verdicts.moreSkipped(subject, gainedFailures(skipping))
  if (skipped) return { trial: skipped, files: skipping }

  const isProved = seen.verdict === 'seen_failing' || (subject.kind !== null && subject.kind !== 'tests')
  const failure =
    (subject.kind === 'tests' ? null : verdicts.hiddenFailures(subject)) ??
    (isProved ? null : verdicts.noneRan(subject, subject.own))
  return { trial: failure ?? verdicts.counted(subject), files: [] }
}

async function textOfTests({ repository, change }: Proving): Promise<string[]> {
  const words = change.checks
    .flatMap((command) => startsOf(command, change.commit))
    .flatMap((start) => start.words)
  const isRun = (file: string): boolean => words.some((word) => word.includes('.') && means(word, file))
  const tests = change.entries.filter((entry) => roleOf(entry.path) === 'test' || isRun(entry.path))
  return [...(await readFiles(repository, tests)).values()]
}

/** Those that the failure names come first. A new test is suspect only when nothing else is. */
function suspects(undone: SortedFile[], { output }: Trial): SortedFile[] {
  const likely = undone.filter(({ change, role }) => change !== 'added' || role === 'config')
  const isNamed = (file: SortedFile): number => Number(output.includes(path.basename(file.path)))
  return (likely.length > 0 ? likely : undone).toSorted((a, b) => isNamed(b) - isNamed(a))
}

async function patchesOf({ repository, subject }: Proving, files: { path: string }[]): Promise<FilePatch[]> {
  if (files.length === 0) return []
  const diff = new Map((await repository.diff(subject.base, subject.commit)).map((one) => [one.path, one]))
  return files.map(({ path: file }, index) => {
    const { patch = '', cut = false } = diff.get(file) ?? {}
    const most = index < SHOWN.files ? SHOWN.characters : 0
    return { path: file, patch: patch.slice(0, most).toWellFormed(), cut: cut || patch.length > most }
  })
}
