// Settling an andon: what a superior's or the chairman's judgement does.
import { CHAIRMAN } from '../../domain/agents/agent.ts'
import type { Step, StepOf } from '../../domain/runs/job.ts'
import type { Andon, Run } from '../../domain/runs/run.ts'
import { raiseBudget } from '../core/budget.ts'
import type { EventOf } from '../core/events.ts'
import { abandon, issue } from '../core/jobs.ts'
import { redoOpord, redoPlan } from '../core/replan.ts'
import { dropTask, taskOfStep } from '../core/tasks.ts'
import { post, type Taker, type Turn } from '../core/turn.ts'
import { phrases, type Wording } from '../phrases/language.ts'
import { describeAndon, escalate, plannerAbove, retryKey } from './pull.ts'

const REPLANS_ALLOWED = 2

export const takeJudgement: Taker<'andon'> = (turn, { action, reason }, call) => {
  const { run } = turn
  const andon = run.andons.find(({ id }) => id === call.andon)
  if (!andon?.step) return
  const content: Wording = (say) => `${say.judged[action]} ${reason}`
  post(turn, { from: call.agent, type: 'agent_message', content, payload: { andon: action } })

  if (action === 'retry') {
    const key = retryKey(run, andon.step)
    run.retries[key] = (run.retries[key] ?? 0) + 1
    retry(turn, andon, andon.step, reason)
  } else if (action === 'replan' && run.replans < REPLANS_ALLOWED) {
    run.replans += 1
    replan(turn, andon, andon.step, reason)
  } else {
    andon.opinions.push({ agent: call.agent, reason })
    escalate(turn, andon)
  }
}

/** A judge who cannot be reached is passed over. */
export function skipJudge(turn: Turn, call: StepOf<'andon'>): void {
  const andon = turn.run.andons.find(({ id }) => id === call.andon)
  if (andon) escalate(turn, andon)
}

export function decideAndon(turn: Turn, { request, verdict, note, budget }: EventOf<'decided'>): void {
  const { run } = turn
  const andon = run.andons.find((open) => open.request === request)
  if (!andon) return
  if (andon.cause === 'held' && andon.step) {
    if (budget !== null) raiseBudget(run, budget)
    decideHeld(turn, andon, andon.step, { verdict, note })
  } else if (verdict === 'reject') {
    abandon(turn, 'failed', (say) => say.gaveUp(describeAndon(say, run, andon)))
  } else if (andon.step === null) {
    // A revision has to be paid for too, so it raises the budget as an approval does.
    close(run, andon)
    raiseBudget(run, budget)
    if (verdict === 'revise') redoPlan(turn, CHAIRMAN, note ?? '')
  } else {
    if (budget !== null) raiseBudget(run, budget)
    if (verdict === 'approve') retry(turn, andon, andon.step, note ?? '')
    else replan(turn, andon, andon.step, note ?? '')
  }
}

/** Approving lets the files in, and rejecting goes on without them. Neither needs the worker again. */
function decideHeld(
  turn: Turn,
  andon: Andon,
  step: Step,
  { verdict, note }: Pick<EventOf<'decided'>, 'verdict' | 'note'>,
): void {
  const task = taskOfStep(turn.run, step)
  // After a move to another host there is no worktree left to commit.
  if (verdict === 'revise' || task?.setback?.cause !== 'held') return retry(turn, andon, step, note ?? '')
  task[verdict === 'approve' ? 'approved' : 'declined'].push(...task.setback.files.map(({ id }) => id))
  // If other files are held now, the worker has not heard of them.
  task.setback = null
  close(turn.run, andon)
  issue(turn, { kind: 'commit', task: task.key })
}

/** The chairman wrote to a run that was waiting on them, so the stuck work is looked at afresh. */
export function reopenAndons(turn: Turn, reason: string): void {
  for (const andon of turn.run.andons.filter(({ judge }) => judge === CHAIRMAN)) {
    if (andon.step) retry(turn, andon, andon.step, reason)
  }
}

function close(run: Run, { id }: Andon): void {
  run.andons = run.andons.filter((andon) => andon.id !== id)
}

function retry(turn: Turn, andon: Andon, step: Step, reason: string): void {
  close(turn.run, andon)
  const task = taskOfStep(turn.run, step)
  if (task) Object.assign(task, { spent: 0, fixes: 0, conflicts: 0 })
  issue(turn, step, { again: { cause: 'retry', detail: reason } })
}

function replan(turn: Turn, andon: Andon, step: Step, reason: string): void {
  const { run } = turn
  const task = taskOfStep(run, step)
  const why = `${describeAndon(phrases(run), run, andon)}\n${reason}`
  const planner = plannerAbove(run, step, andon.judge)
  if (task) dropTask(turn, task)
  if (planner === 'leader') redoPlan(turn, andon.judge, why, task?.domain)
  else if (planner === 'ceo') redoOpord(turn, andon.judge, why)
  else retry(turn, andon, step, reason)
}
