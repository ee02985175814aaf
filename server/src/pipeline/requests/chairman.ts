// What the chairman's messages do to a run, in whatever phase they find it.
import { CEO, CHAIRMAN } from '../../domain/agents/agent.ts'
import { withoutQuotes } from '../../domain/review/comments.ts'
import { taskKeyOf } from '../../domain/runs/job.ts'
import { hasOwnSteps, type RouteWith } from '../../domain/runs/routes.ts'
import type { Run } from '../../domain/runs/run.ts'
import { budgetRefusal } from '../../domain/text/choices.ts'
import { decideAndon, reopenAndons } from '../andon/judgement.ts'
import { askAboutAndon } from '../andon/pull.ts'
import { raiseBudget, setBudget } from '../core/budget.ts'
import type { EventOf } from '../core/events.ts'
import { abandon, budgetAndon, isCommitted, issue, sendTo, withdraw } from '../core/jobs.ts'
import { redoPlan } from '../core/replan.ts'
import { silOfWords } from '../core/sil.ts'
import { post, type Turn } from '../core/turn.ts'
import type { Wording } from '../phrases/language.ts'
import { decideTests } from '../proofs/step.ts'
import { decideProposal, openProposals } from '../routes/council.ts'
import { readOrderAgain } from '../routes/research.ts'
import { decideStaffing, draftAgain } from '../routes/staffing.ts'
import { askedAction, cancelActions, decideAction, hasDrafts, openActions } from './actions.ts'
import { askForPlan, decidePlan } from './approval.ts'
import { type OpenRequest, openRequests } from './open.ts'

const DECIDERS: Record<OpenRequest['kind'], (turn: Turn, event: EventOf<'decided'>) => void> = {
  plan: decidePlan,
  action: decideAction,
  staffing: decideStaffing,
  proposal: decideProposal,
  andon(turn, event) {
    const andon = turn.run.andons.find(({ request }) => request === event.request)
    if (andon?.cause === 'tests') decideTests(turn, andon, event)
    else decideAndon(turn, event)
  },
}

/** How a route with steps of its own starts over when the chairman adds to the order. */
const RESTARTS: Record<RouteWith<'own'>, (turn: Turn) => void> = {
  research: readOrderAgain,
  staffing: draftAgain,
  council: (turn) => sendTo(turn, 'council'),
}

/** The run can still be amended. */
export function takesReplies(run: Run): boolean {
  return !isCommitted(run) && openProposals(run).length === 0
}

/** Whether a reply goes to this run. Otherwise it is a new order. */
export function hearsReplies(run: Run): boolean {
  return takesReplies(run) || askedAction(run) !== undefined
}

export function takeReply(turn: Turn, { text, budget }: EventOf<'replied'>): void {
  const { run } = turn
  const action = askedAction(run)
  if (action || (hasDrafts(run) && takesReplies(run))) {
    run.decisions.push({ kind: 'note', text, question: null })
    return acknowledge(
      turn,
      (say) => say.heard[run.tasks.length > 0 ? 'delivered' : 'action'],
      action?.request ?? null,
      text,
    )
  }
  if (!takesReplies(run)) return
  if (budget !== undefined && acceptsBudget(turn, budget)) nameBudget(run, budget)
  const { question } = run
  run.decisions.push({ kind: question === null ? 'amendment' : 'answer', text, question })
  run.question = null
  if (question === null) amend(turn, text)

  // Otherwise an agent's next message is the answer.
  const overBudget = budgetAndon(run)
  if (overBudget) acknowledge(turn, (say) => say.heard.budget, overBudget.request)
  else if (run.paused) acknowledge(turn, (say) => say.heard.paused, null)
}

function amend(turn: Turn, text: string): void {
  const { run } = turn
  if (run.route === null) {
    // The CEO is still reading the order, and may be about to answer it without these words.
    withdraw(turn, () => true)
    issue(turn, { kind: 'intake', agent: run.order.to })
    return
  }
  if (hasOwnSteps(run.route)) return RESTARTS[run.route](turn)
  reopenAndons(turn, text)
  redoPlan(turn, CHAIRMAN, text)
  run.sil = Math.max(run.sil, silOfWords(withoutQuotes(text)))
  markPending(run)
}

/** The latest decision stands or falls with the plan that it has asked for. */
function markPending({ decisions, earlierPlan }: Run): void {
  const latest = decisions.at(-1)
  if (latest && earlierPlan?.stands) latest.isPending = true
}

/** A figure in a reply settles an open budget card too. */
function nameBudget(run: Run, figure: number): void {
  if (!budgetAndon(run)) return setBudget(run, figure)
  run.andons = run.andons.filter(({ cause }) => cause !== 'run_budget')
  raiseBudget(run, figure)
}

/** `unused` are words that this run cannot act on, which the page offers as a follow-up. */
function acknowledge(turn: Turn, content: Wording, request: number | null, unused?: string): void {
  const payload = { heard: true, unused }
  post(turn, { from: CEO, type: 'agent_message', content, payload, parent: request ?? undefined })
}

export function takeDecision(turn: Turn, event: EventOf<'decided'>): void {
  const { run } = turn
  const { request, verdict, note, budget } = event
  const kind = openRequests(run).find((open) => open.request === request)?.kind
  if (!kind) return alert(turn, (say) => say.requestClosed)
  const namesBudget = budget !== null && (kind === 'plan' || kind === 'andon') && verdict !== 'reject'
  if (namesBudget && !acceptsBudget(turn, budget, request)) return renewRequest(turn, request)
  const hasNote = !!note?.trim()
  if (hasNote)
    run.decisions.push({ kind: verdict === 'revise' ? 'revision' : 'note', text: note ?? '', question: null })
  DECIDERS[kind](turn, namesBudget ? event : { ...event, budget: null })
  if (hasNote && (run.next === 'leader' || run.next === 'ceo')) markPending(run)
}

/** The database refuses such a figure first. This covers what was spent since it checked. */
function acceptsBudget(turn: Turn, figure: number, request?: number): boolean {
  const { tokens } = turn.run
  if (figure >= tokens) return true
  const content: Wording = (say) => budgetRefusal(say.language, figure, tokens) ?? ''
  post(turn, {
    from: CEO,
    type: 'alert',
    content,
    payload: { kind: 'error', refused: true },
    parent: request,
  })
  return false
}

/** A request takes one decision, so a refused one needs a new card. */
function renewRequest(turn: Turn, request: number): void {
  const andon = turn.run.andons.find((open) => open.request === request)
  if (!andon) return askForPlan(turn)
  if (!['held', 'tests'].includes(andon.cause)) return askAboutAndon(turn, andon)
  // These cards are made from what their step finds.
  turn.run.andons = turn.run.andons.filter(({ id }) => id !== andon.id)
  const task = taskKeyOf(andon.step) ?? 0
  issue(turn, { kind: andon.cause === 'held' ? 'commit' : 'prove', task })
}

/** A run that has reached its verdict has only its actions and its report left. */
export function pause({ run }: Turn): void {
  if (run.ending === null || openActions(run).length > 0) run.paused = true
}

export function resume({ run }: Turn): void {
  run.paused = false
}

export function cancel(turn: Turn): void {
  if (openActions(turn.run).length > 0) cancelActions(turn)
  else if (isCommitted(turn.run)) alert(turn, (say) => say.tooLateToCancel)
  else abandon(turn, 'cancelled', (say) => say.cancelledByChairman)
}

/** The change that the run revises is gone, so the run could deliver nothing, and is cancelled. */
export function takeDrop(turn: Turn, { change }: EventOf<'change_dropped'>): void {
  if (!isCommitted(turn.run)) abandon(turn, 'cancelled', (say) => say.revision.dropped(change))
}

function alert(turn: Turn, content: Wording): void {
  post(turn, { from: CEO, type: 'alert', content, payload: { kind: 'error' } })
}
