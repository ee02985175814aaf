// Phase 6. The run's work is put on all that is pending and checked there. It is then delivered as a change that needs as little of that as it can.
import { CEO } from '../../domain/agents/agent.ts'
import { type CheckResult, isPass } from '../../domain/runs/check.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Setback, Task } from '../../domain/runs/task.ts'
import { unique } from '../../domain/unique.ts'
import { pullAndon } from '../andon/pull.ts'
import { abandon, conclude, issue, sendTo } from '../core/jobs.ts'
import { post, type Taker, type Turn } from '../core/turn.ts'
import type { Phrases } from '../phrases/en.ts'
import { phrases } from '../phrases/language.ts'
import { outputsText } from '../phrases/texts.ts'
import { launchFailures } from '../proofs/launch.ts'
import { proofDoubts } from '../proofs/report.ts'
import { countChecks, finalFailures, ownChecks, stillFlaky, withStanding } from '../tasks/checks.ts'
import { headOf, moveBase } from '../tasks/merge-queue.ts'
import { sendBack } from '../tasks/review.ts'

/** How often a run may find that the project moved on while it was checking. */
const RACES_ALLOWED = 10

export function catchUp(turn: Turn): void {
  issue(turn, { kind: 'catch_up', commit: headOf(turn.run) })
}

export const takeCatchUp: Taker<'catch_up'> = (turn, caught, step) => {
  const { run } = turn
  if ('dropped' in caught) return abandon(turn, 'cancelled', (say) => say.revision.dropped(caught.dropped))
  run.hasTurn = run.tasks.length > 0
  run.revision = caught.revision
  run.delivery = null
  if (!caught.ok) {
    // Another run finished first. All of this run's work is carried onto it, for one worker to reconcile.
    // `head` stays until that lands, so nothing is lost if the task is dropped or the run gives up.
    const owner = run.tasks.find(({ files }) => files.some(({ path }) => caught.conflicts.includes(path)))
    const start = { base: caught.base, carry: step.commit, carryFrom: caught.carryFrom }
    reopen(turn, owner ?? lastTask(run), start, { cause: 'conflict', files: caught.conflicts })
  } else if (caught.files.length === 0 && run.tasks.length > 0) {
    abandon(turn, 'failed', (say) => say.nothingChanged)
  } else {
    moveBase(run, caught.base)
    run.head = caught.commit
    run.files = caught.files
    run.delivery = caught.delivery
  }
}

function finalCommands(run: Run): string[] {
  return withStanding(run, run.tasks.flatMap(ownChecks))
}

function keepResults(run: Run, results: CheckResult[]): void {
  run.results = stillFlaky(
    results,
    run.tasks.flatMap((task) => task.results),
  )
}

export function checkFinalCommit(turn: Turn): void {
  issue(turn, { kind: 'check_final', commit: headOf(turn.run), commands: finalCommands(turn.run) })
}

export const takeFinalChecks: Taker<'check_final'> = (turn, results) => {
  const { run } = turn
  keepResults(run, results)
  const failed = finalFailures(run, results)
  if (failed.length === 0) return launchFinalCommit(turn)
  const commands = failed.map(({ command }) => command)
  // A plan of actions alone has no worker to repair anything.
  if (run.tasks.length === 0) return abandon(turn, 'failed', outputsText(failed))
  const owner =
    run.tasks.find((task) => ownChecks(task).some((own) => commands.includes(own))) ?? lastTask(run)
  owner.repairs = unique([
    ...owner.repairs,
    ...commands.filter((command) => !owner.spec.checks.includes(command)),
  ])
  const start = { base: run.head, carry: null, carryFrom: null }
  reopen(turn, owner, start, { cause: 'checks', on: 'final', failed })
}

function launchFinalCommit(turn: Turn): void {
  const { run } = turn
  const command = run.approval?.settings.run
  if (command && run.tasks.length > 0) issue(turn, { kind: 'launch_final', commit: headOf(run), command })
  else run.launch = null
}

export const takeFinalLaunch: Taker<'launch_final'> = (turn, launch) => {
  const { run } = turn
  run.launch = launch
  const failed = launchFailures(launch)
  const start = { base: run.head, carry: null, carryFrom: null }
  if (failed.length > 0) reopen(turn, lastTask(run), start, { cause: 'checks', on: 'final', failed })
}

/** The last place is where the final checks have passed. */
export function tryPlace(turn: Turn): void {
  const [place, next] = turn.run.delivery?.places ?? []
  if (!place || !next) return
  const commands = finalCommands(turn.run)
  issue(turn, { kind: 'check_place', base: place.start, commit: place.commit, commands })
}

export const takePlace: Taker<'check_place'> = (turn, results, { commit }) => {
  const { run } = turn
  const passed = run.results.filter(({ outcome }) => isPass(outcome)).map(({ command }) => command)
  const isWorse = results.some(({ command, outcome }) => passed.includes(command) && !isPass(outcome))
  if (isWorse || finalFailures(run, results).length > 0) tryNextPlace(turn)
  else if (run.launch) issue(turn, { kind: 'launch_place', commit, command: run.launch.command, results })
  else keepResults(run, results)
}

/** It must start there as it does on all that is pending, or better. */
export const takePlaceLaunch: Taker<'launch_place'> = (turn, launch, { results }) => {
  const { run } = turn
  const isSame = launch.outcome === run.launch?.outcome
  if (!isSame && launch.outcome !== 'shown') return tryNextPlace(turn)
  run.launch = { ...launch, decided: true, asBefore: isSame && run.launch?.asBefore === true }
  keepResults(run, results)
}

function tryNextPlace(turn: Turn): void {
  turn.run.delivery?.places.shift()
  tryPlace(turn)
}

export function deliver(turn: Turn): void {
  const { run } = turn
  if (run.tasks.length > 0) return issue(turn, { kind: 'deliver', commit: headOf(run) })
  run.isDelivered = true
  giveVerdict(run)
}

export const takeDelivery: Taker<'deliver'> = (turn, result) => {
  const { run } = turn
  if (result.delivered) {
    const { change, branch, commit, files, acceptsAtOnce } = result
    Object.assign(run, { change, branch, head: commit, files, isDelivered: true })
    giveVerdict(run)
    // The next run waits for the accept too, which moves the branch that it catches up with.
    run.hasTurn = acceptsAtOnce && run.ending?.status === 'done' && change.needs.length === 0
    if (run.hasTurn) issue(turn, { kind: 'accept', change: change.run_id })
    return
  }
  run.retries.deliver = (run.retries.deliver ?? 0) + 1
  if (run.retries.deliver > RACES_ALLOWED) {
    run.retries.deliver = 0
    pullAndon(turn, 'problem', { kind: 'catch_up', commit: headOf(run) }, (say) => say.projectKeepsMoving)
  }
}

export const takeAcceptance: Taker<'accept'> = ({ run }, { commit }) => {
  run.hasTurn = false
  run.head = commit
  if (run.change) run.change.state = 'accepted'
}

export function leavePending(turn: Turn, why: string): void {
  turn.run.hasTurn = false
  post(turn, { from: CEO, type: 'agent_message', content: (say) => say.leftPending(why) })
}

function giveVerdict(run: Run): void {
  const having = (outcome: CheckResult['outcome']): string[] =>
    run.results.filter((result) => result.outcome === outcome).map(({ command }) => command)
  const unverified = run.results.filter(({ outcome }) => outcome === 'unverified')
  const tools = unique(
    run.missingTools.filter(({ command }) => having('unverified').includes(command)).map(({ tool }) => tool),
  )
  const doubts = (say: Phrases): string[] => [
    ...(unverified.length > 0 ? [say.couldNotRun(countChecks(run, unverified), tools)] : []),
    ...(having('failed').length > 0 ? [say.stillFailing(having('failed'))] : []),
    ...proofDoubts(say, run),
  ]
  if (doubts(phrases(run)).length > 0) conclude(run, 'unverified', (say) => doubts(say).join(' '))
  else
    conclude(run, 'done', (say) =>
      say[run.tasks.length > 0 ? 'proved' : 'noTasks'](countChecks(run, run.results)),
    )
}

function lastTask(run: Run): Task {
  const task = run.tasks.at(-1)
  if (!task) throw new Error(`Run ${run.id} has no tasks`)
  return task
}

function reopen(
  turn: Turn,
  task: Task,
  start: Pick<Task, 'base' | 'carry' | 'carryFrom'>,
  setback: Setback,
): void {
  Object.assign(task, start)
  sendTo(turn, 'worker')
  sendBack(turn, task, setback)
}
