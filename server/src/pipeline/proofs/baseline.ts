// Checks the base commit, and says what those results mean for the run.
import { CEO } from '../../domain/agents/agent.ts'
import { excerpt } from '../../domain/excerpt.ts'
import { Baseline, type CheckResult } from '../../domain/runs/check.ts'
import type { Step } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import { pullAndon } from '../andon/pull.ts'
import { issue } from '../core/jobs.ts'
import { replacePlan } from '../core/replan.ts'
import { post, type Taker, type Turn } from '../core/turn.ts'
import { phrases, type Wording } from '../phrases/language.ts'
import { proofWords } from '../phrases/proof.ts'
import { outputsText } from '../phrases/texts.ts'
import { lacksItsSubject } from '../tasks/absent.ts'
import { failedAtBaseline, isAwaited, isTaskCheck, timedOut, withStanding } from '../tasks/checks.ts'

const SETUP_REPLANS = 2
const COMMAND_NOT_FOUND = 127

/** The stored run keeps the output of this many failures. A proof that needs another's runs that check again. */
const KEPT = { outputs: 30, characters: 2000 }

export function checkBaseline(turn: Turn): void {
  const { base, approval, baseline } = turn.run
  const unseen =
    approval?.checks.filter((command) => !baseline.some((check) => check.command === command)) ?? []
  if (base && unseen.length > 0) {
    issue(turn, { kind: 'check_baseline', commit: base, commands: withStanding(turn.run, unseen) })
  }
}

export const takeBaseline: Taker<'check_baseline'> = (turn, all, step) => {
  const { run } = turn
  const setup = failedSetup(run, all)
  // Once work has landed, the setup command may be written for that work.
  const isAtStart = !run.project?.empty && run.head === run.base
  if (setup && isAtStart && !isTaskCheck(run, setup.command)) return mendSetup(turn, setup, step)

  // A second look whose setup failed says nothing of a check that was seen to pass.
  if (setup && step.afresh) return

  // Where the standing checks were known, the workers do not wait for the tasks' own.
  const background = step.commands.filter((command) => !all.some((result) => result.command === command))
  if (background.length > 0 && !step.background && !all.some(timedOut)) issue(turn, { ...step, background })

  const results = all.filter(({ command }) => step.background?.includes(command) ?? true)
  const failed = results.filter(({ outcome }) => outcome === 'failed')
  const unheard = failed.filter(({ command }) => !failedAtBaseline(run, command))
  const kept = run.baseline.filter((check) => !results.some(({ command }) => command === check.command))
  const quoted = new Set(failed.slice(0, KEPT.outputs))
  const stored = (result: CheckResult): Baseline =>
    Baseline.parse({
      ...result,
      output: quoted.has(result) ? excerpt(result.output, KEPT.characters) : undefined,
    })
  run.baseline = [...kept, ...results.map(stored)]

  const standing = withStanding(run, []).filter((command) => !run.fixedChecks.includes(command))
  const broken = unheard.filter(({ command }) => standing.includes(command) && !isAwaited(run, command))
  if (broken.length === 0 || run.project?.empty) return
  const content: Wording = (say) => `${say.failingAlready}\n\n${outputsText(broken)}`
  post(turn, { from: CEO, type: 'agent_message', content, payload: { baseline: broken } })
}

/** A setup that this host has no tool for counts as failed when a standing check lacks what it would install. */
function failedSetup(run: Run, results: CheckResult[]): CheckResult | undefined {
  const setup = results.find(({ command }) => command === run.approval?.settings.setup)
  if (setup?.outcome === 'failed') return setup.exit === 'unstarted' ? undefined : setup
  if (setup?.outcome !== 'unverified') return undefined
  const standing = run.project?.settings?.checks ?? withStanding(run, [])
  const isMissed = results.some(
    (result) =>
      result.outcome === 'failed' &&
      standing.includes(result.command) &&
      (result.exit === COMMAND_NOT_FOUND || lacksItsSubject(result)),
  )
  return isMissed ? setup : undefined
}

/** The other results say nothing without the setup, so none is kept, and all run again under the next plan. */
function mendSetup(turn: Turn, setup: CheckResult, step: Step): void {
  const { run } = turn
  const content: Wording = (say) => `${proofWords(say).setupFailed}\n\n${outputsText([setup])}`
  run.retries.setup = (run.retries.setup ?? 0) + 1
  if (run.retries.setup > SETUP_REPLANS) {
    // Missing tools are looked for when a plan is made, so a retry would not see a new one.
    const advice = setup.outcome === 'unverified' ? 'installSetupTool' : 'fixSetup'
    return pullAndon(turn, 'problem', step, (say) => `${content(say)}\n\n${proofWords(say)[advice]}`)
  }
  post(turn, { from: CEO, type: 'agent_message', content, payload: { baseline: [setup] } })
  replacePlan(turn, CEO, content(phrases(run)))
}
