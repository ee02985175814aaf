// Pulling the andon: stuck work waits while its superiors judge it, one after another, up to the chairman.
import { CEO, CHAIRMAN } from '../../domain/agents/agent.ts'
import type { AndonCard } from '../../domain/company/messages.ts'
import { isCall, type Step } from '../../domain/runs/job.ts'
import type { Andon, AndonCause, Run } from '../../domain/runs/run.ts'
import { stepName } from '../../domain/shown/words.ts'
import { choicesText } from '../../domain/text/choices.ts'
import { usualRaise } from '../core/budget.ts'
import { superiorsOf } from '../core/chain.ts'
import { abandon, budgetAndon, issue } from '../core/jobs.ts'
import { taskOfStep } from '../core/tasks.ts'
import { askChairman, nextId, post, type Turn } from '../core/turn.ts'
import type { Phrases } from '../phrases/en.ts'
import { inBoth, type Wording } from '../phrases/language.ts'

const RETRIES_ALLOWED = 2

/** Retries are counted by the leader's id for a task, so that replanning it does not start the count again. */
export function retryKey(run: Run, step: Step): string {
  const task = taskOfStep(run, step)
  return task ? `task ${task.spec.id}` : `${step.kind} ${isCall(step) ? step.agent : ''}`
}

export function pullAndon(turn: Turn, cause: AndonCause, step: Step | null, why: Wording): void {
  const { run } = turn
  const detail = inBoth(why)
  // A Council that the server convened by itself is cancelled, so as not to trouble the chairman.
  if (run.order.convened)
    return abandon(turn, 'cancelled', (say) => `${say.council.cutShort} ${detail[say.language]}`)
  const andon: Andon = { id: nextId(run), cause, detail, step, judge: '', opinions: [], request: null }
  run.andons.push(andon)
  const content: Wording = (say) => describeAndon(say, run, andon)
  post(turn, { from: CEO, type: 'alert', content, payload: andonCard(run, andon) })
  escalate(turn, andon)
}

/** Only the chairman raises a run's budget, so this one goes straight up, and every call stops meanwhile. */
export function pullBudgetAndon(turn: Turn): void {
  const { run } = turn
  if (budgetAndon(run)) return
  for (const job of run.jobs) {
    if (job.released && isCall(job.step)) turn.effects.push({ type: 'stop_job', job: job.id })
  }
  const detail = inBoth('')
  run.andons.push({
    id: nextId(run),
    cause: 'run_budget',
    detail,
    step: null,
    judge: '',
    opinions: [],
    request: null,
  })
}

/** The chairman is asked once the stopped calls have been charged, so that the card has all that was spent. */
export function hasBudgetToAskFor(run: Run): boolean {
  return run.andons.some(isUnasked) && !run.jobs.some(({ step, released }) => released && isCall(step))
}

export function askForBudget(turn: Turn): void {
  const { run } = turn
  run.andons = run.andons.filter((andon) => !isUnasked(andon))
  // A reply that was whole when it was stopped may have brought the run to its verdict.
  if (run.ending === null) pullAndon(turn, 'run_budget', null, (say) => say.spent(run.tokens, run.budget))
}

const isUnasked = ({ cause, judge }: Andon): boolean => cause === 'run_budget' && judge === ''

export function escalate(turn: Turn, andon: Andon): void {
  const { run } = turn
  const { step } = andon
  const mayRetry = step !== null && (run.retries[retryKey(run, step)] ?? 0) < RETRIES_ALLOWED
  const superiors = mayRetry ? superiorsOf(run, step) : []
  // If a replan has taken the last judge out of the chain, the andon goes to the chairman and does not start over.
  const above =
    andon.judge === '' ? superiors : superiors.slice(superiors.indexOf(andon.judge) + 1 || Infinity)
  andon.judge = above[0] ?? CHAIRMAN
  if (andon.judge !== CHAIRMAN) return issue(turn, { kind: 'andon', agent: andon.judge, andon: andon.id })
  askAboutAndon(turn, andon)
}

export function askAboutAndon(turn: Turn, andon: Andon): void {
  const card = andonCard(turn.run, andon)
  const content: Wording = (say) =>
    `${describeAndon(say, turn.run, andon)}\n\n${choicesText(say.language, card)}`
  andon.request = askChairman(turn, CEO, card, content)
}

/** Who plans again when this judge has the step planned another way. Null when nothing stands above it. */
export function plannerAbove(run: Run, step: Step, judge: string): 'leader' | 'ceo' | null {
  if (taskOfStep(run, step) || (['plan', 'check_baseline'].includes(step.kind) && judge === CHAIRMAN))
    return 'leader'
  return run.route !== 'council' && ['plan', 'directive', 'debate'].includes(step.kind) ? 'ceo' : null
}

/** One line: what is stuck, and why. */
export function andonHeadline(say: Phrases, run: Run, { cause, step }: Andon): string {
  const subject = taskOfStep(run, step)?.spec.title ?? (step ? stepName(say.language, step.kind) : run.title)
  return say.andon[cause](subject)
}

export function describeAndon(say: Phrases, run: Run, andon: Andon): string {
  return `${andonHeadline(say, run, andon)}\n${andon.detail[say.language]}`
}

function andonCard(run: Run, { cause, detail, step, opinions }: Andon): AndonCard {
  const task = taskOfStep(run, step)
  return {
    kind: 'andon',
    cause,
    detail: detail[run.language],
    task: task?.spec.id ?? null,
    task_spent: task && { tokens: task.tokens, counted: task.spent, budget: task.budget },
    opinions,
    can_replan: step !== null && plannerAbove(run, step, CHAIRMAN) !== null,
    raise_by: step === null ? usualRaise(run) : null,
    tokens: run.tokens,
    budget_tokens: run.budget,
  }
}
