// The proofs of a whole run, as its report gives them.
import type { ReportCard, ReportProof } from '../../domain/company/messages.ts'
import { isPass } from '../../domain/runs/check.ts'
import { LAUNCH_OUTCOMES } from '../../domain/runs/launch.ts'
import {
  type ProofResult,
  type ProofVerdict,
  type Trial,
  TRIAL_NAMES,
  type TrialName,
  trialOf,
  VERDICTS,
} from '../../domain/runs/proof.ts'
import type { Run, Said } from '../../domain/runs/run.ts'
import { unique } from '../../domain/unique.ts'
import type { Phrases } from '../phrases/en.ts'
import { inBoth, type Wording } from '../phrases/language.ts'
import { launchText, launchWords } from '../phrases/launch.ts'
import { proofWords, trialText } from '../phrases/proof.ts'
import { countChecks } from '../tasks/checks.ts'
import { openFindings } from '../tasks/findings.ts'

type Requirements = ReportCard['requirements']

function proofOf(run: Run, name: string, result: ProofResult, wording: Wording): ReportProof {
  const details = inBoth(wording)
  return { name, result, detail: details[run.language], details }
}

function reportProofs(run: Run): ReportProof[] {
  if (run.tasks.length === 0) return []
  return [
    checksProof(run),
    ...TRIAL_NAMES.map((name) => trialsProof(run, name)),
    requirementsProof(run),
    ...launchProofs(run),
  ]
}

function launchProofs(run: Run): ReportProof[] {
  const { launch } = run
  if (!launch) return []
  const { starts, page } = LAUNCH_OUTCOMES[launch.outcome]
  const told = (name: string, result: ProofResult): ReportProof =>
    proofOf(run, name, launch.asBefore ? 'skipped' : result, (say) => launchText(say, launch))
  if (page === null) return [told('starts', starts)]
  return [proofOf(run, 'starts', starts, (say) => launchWords(say).starts), told('page', page)]
}

/** Why the proofs keep a run whose checks pass from being done. */
export function proofDoubts(say: Phrases, run: Run): string[] {
  return reportProofs(run)
    .filter(({ name, result }) => result === 'fails' && !['checks', 'requirements'].includes(name))
    .map(({ details }) => details[say.language])
}

export function proofFacts(run: Run): Pick<ReportCard, 'proofs' | 'requirements' | 'opening'> {
  const proofs = reportProofs(run)
  // The run's reason comes first, and tells of the checks and of whatever kept it from being done.
  const toldApart = ['checks', ...(fewerRan(run).length > 0 ? ['tests_ran'] : [])]
  const untold = proofs.filter(
    ({ name, details }) => !toldApart.includes(name) && !run.ending?.reasons.en.includes(details.en),
  )
  const having = (...results: ProofResult[]): Said[] =>
    untold.filter(({ result }) => results.includes(result)).map(({ details }) => details)
  const opening = run.isDelivered
    ? { proved: having('holds'), unproved: having('fails', 'skipped'), look: lookAt(run) }
    : { proved: [], unproved: [], look: [] }
  return { proofs, requirements: requirementsOf(run), opening }
}

/** A plan may declare that tests go, but a count that falls is nothing to show as proved. */
function fewerRan({ tasks }: Run): Trial[] {
  return tasks
    .flatMap(({ proof }) => proof?.trials.tests_ran ?? [])
    .filter(({ verdict, before, after }) => verdict === 'counted' && after < before)
}

function lookAt(run: Run): Said[] {
  const { tasks, launch } = run
  const changed = unique(tasks.flatMap(({ proof }) => proof?.changed ?? []))
  const findings = openFindings(tasks).length
  return [
    ...(changed.length > 0 ? [inBoth((say) => proofWords(say).changedTests(changed))] : []),
    ...fewerRan(run)
      .slice(0, 1)
      .map((trial) => inBoth((say) => trialText(say, trial))),
    ...(findings > 0 ? [inBoth((say) => proofWords(say).findings(findings))] : []),
    ...(launch?.screenshots.length ? [inBoth((say) => launchWords(say).look)] : []),
  ]
}

function checksProof(run: Run): ReportProof {
  const having = (outcome: string): string[] =>
    run.results.filter((result) => result.outcome === outcome).map(({ command }) => command)
  const [failed, unverified] = [having('failed'), having('unverified')]
  if (failed.length > 0) return proofOf(run, 'checks', 'fails', (say) => proofWords(say).checksFail(failed))
  const count = countChecks(run, run.results)
  if (unverified.length > 0 || count === 0)
    return proofOf(run, 'checks', 'skipped', (say) => proofWords(say).checksUntried(unverified))
  return proofOf(run, 'checks', 'holds', (say) => proofWords(say).checksPass(count))
}

/** Where tasks differ, the first of these that any has speaks for the run. */
const TELLING: ProofVerdict[] = ['untried', 'allowed', 'declared', 'still_pass', 'counted', 'untouched']

/** A later task counts the tests of those that landed before it, so the first one says what the run began with. */
function combined(trials: Trial[]): Trial {
  const [most = trialOf('untried')] = trials.toSorted((a, b) => b.after - a.after)
  const first = trials.find(({ command }) => command === most.command)
  return first && most.verdict === 'counted' ? { ...most, before: first.before } : most
}

function trialsProof(run: Run, name: TrialName): ReportProof {
  const all = run.tasks.map(({ spec, proof }) => ({
    title: spec.title,
    trial: proof?.trials[name] ?? trialOf('untried'),
  }))
  const resultOf = ({ verdict }: Trial): ProofResult => VERDICTS[verdict].result
  const failed = all.filter(({ trial }) => resultOf(trial) === 'fails')
  const telling = TELLING.find((verdict) => all.some(({ trial }) => trial.verdict === verdict))
  const told = failed.length > 0 ? failed : all.filter(({ trial }) => !telling || trial.verdict === telling)
  const groups = [...Map.groupBy(told, ({ trial }) => trial.verdict).values()]
  const results = told.map(({ trial }) => resultOf(trial))
  const result = (['fails', 'holds'] as const).find((each) => results.includes(each)) ?? 'skipped'
  const namesTasks = groups.length > 1 || (result !== 'holds' && told.length < all.length)
  return proofOf(run, name, result, (say) =>
    groups
      .map((group) => {
        const trial = combined(group.map((each) => each.trial))
        const text = trial.verdict === 'untried' ? proofWords(say).untried[name] : trialText(say, trial)
        return namesTasks
          ? proofWords(say).ofTasks(
              group.map(({ title }) => title),
              text,
            )
          : text
      })
      .join(' '),
  )
}

function requirementsOf(run: Run): Requirements {
  return (run.approval?.requirements ?? []).map((requirement) => {
    const outcome = run.results.find(({ command }) => command === requirement.check)?.outcome
    const result = isPass(outcome) ? 'holds' : outcome === 'failed' ? 'fails' : 'skipped'
    const seen = run.tasks.some(({ proof }) => proof?.failing.includes(requirement.check ?? ''))
    return { ...requirement, result, seen_failing: seen }
  })
}

function requirementsProof(run: Run): ReportProof {
  const requirements = requirementsOf(run)
  const open = requirements.filter(({ result }) => result !== 'holds')
  // A plan that declares a task's kind has said why a check may pass without it.
  const isExcused = run.tasks.some(({ spec }) => spec.kind)
  const unseen = requirements.filter(
    ({ result, seen_failing }) => result === 'holds' && !seen_failing && !isExcused,
  )
  const holds = requirements.length > 0 && open.length + unseen.length === 0
  const result = open.some((each) => each.result === 'fails') ? 'fails' : holds ? 'holds' : 'skipped'
  return proofOf(run, 'requirements', result, (say) => {
    const words = proofWords(say)
    if (requirements.length === 0) return words.noRequirements
    if (holds) return words.allCovered(requirements.length)
    return [
      ...(open.length > 0 ? [words.notCovered(open.map(({ text }) => text))] : []),
      ...(unseen.length > 0 ? [words.notSeenFailing(unseen.map(({ text }) => text))] : []),
    ].join('. ')
  })
}
