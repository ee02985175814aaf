// SIL 4: draft → approval → execute. Each action is asked for alone, once the work is delivered.
import { CEO } from '../../domain/agents/agent.ts'
import type { ActionCard } from '../../domain/company/messages.ts'
import type { StepOf } from '../../domain/runs/job.ts'
import type { OutwardAction } from '../../domain/runs/outward-action.ts'
import type { Language, Run, Said } from '../../domain/runs/run.ts'
import type { EventOf, Results } from '../core/events.ts'
import { isSettled, issue } from '../core/jobs.ts'
import { askChairman, type Turn } from '../core/turn.ts'
import type { Phrases } from '../phrases/en.ts'
import { inBoth, phrases } from '../phrases/language.ts'
import { proofFacts } from '../proofs/report.ts'
import { checkedFacts } from '../tasks/evidence.ts'

export const hasDrafts = (run: Run): boolean => run.order.drafts.length > 0

function whyDrafted({ order }: Run): Record<Language, string> {
  const tool = order.drafts[0]?.tool
  return inBoth((say) => (tool ? say.action.toolUse(tool) : say.action.drafted(order.to)))
}

export function takeDrafts(turn: Turn): void {
  const { run } = turn
  Object.assign(run, { begun: true, sil: 4, title: whyDrafted(run)[run.language] })
  if (run.order.project !== null && !run.project) issue(turn, { kind: 'open_project' })
}

export function gatherActions(turn: Turn): void {
  const { run } = turn
  if (hasDrafts(run)) run.ending = { status: 'done', reasons: whyDrafted(run) }
  const drafts = [
    ...run.order.drafts.map((action) => ({ ...action, by: run.order.to })),
    ...run.sections.flatMap(({ actions, leader }) => actions.map((action) => ({ ...action, by: leader }))),
    ...run.tasks.flatMap(({ actions, worker }) => actions.map((action) => ({ ...action, by: worker }))),
  ]
  run.actions = drafts
    .filter(({ command }, index) => drafts.findIndex((draft) => draft.command === command) === index)
    .map((draft) => ({ ...draft, request: null, outcome: 'drafted', output: '' }))
  const commands = run.actions.map(({ command }) => command)
  if (run.head && commands.length > 0) issue(turn, { kind: 'compare_actions', commit: run.head, commands })
}

export function takeOutgoing({ run }: Turn, compared: Results['compare_actions']): void {
  for (const action of run.actions)
    action.outgoing = compared.find(({ command }) => command === action.command)?.outgoing
}

export function openActions(run: Run): OutwardAction[] {
  return run.actions.filter(({ outcome }) => ['drafted', 'asked', 'approved'].includes(outcome))
}

export const hasActionToAsk = (run: Run): boolean =>
  isSettled(run) && openActions(run)[0]?.outcome === 'drafted'
export const actionsAreOver = (run: Run): boolean => isSettled(run) && openActions(run).length === 0

export function askedAction(run: Run): OutwardAction | undefined {
  return run.actions.find(({ outcome }) => outcome === 'asked')
}

export function askForAction(turn: Turn): void {
  const { run } = turn
  const [action] = openActions(run)
  if (!action || !run.ending) return
  const { command, reason, by, tool, outgoing = null } = action
  const { proofs, requirements } = proofFacts(run)
  const evidence = run.tasks.length > 0 ? { proofs, requirements, ...checkedFacts(run) } : null
  const card: ActionCard = {
    kind: 'sil4',
    command,
    reason,
    by,
    tool,
    commit: run.head ?? '',
    ...run.ending,
    outgoing,
    evidence,
  }
  action.outcome = 'asked'
  action.request = askChairman(turn, CEO, card, phrases(run).actionRequest(card))
}

/** An approval is for the command on the card. A revision would change the command, so it declines it too. */
export function decideAction(turn: Turn, { request, verdict }: EventOf<'decided'>): void {
  const action = askedAction(turn.run)
  if (!action) return
  action.outcome = verdict === 'approve' ? 'approved' : 'declined'
  if (verdict === 'approve')
    issue(turn, { kind: 'act', request, command: action.command, commit: turn.run.head ?? '' })
  else addToVerdict(turn.run, null, (say) => say.action.declined(action.command))
}

export function takeAction({ run }: Turn, result: Results['act'], { request }: StepOf<'act'>): void {
  const action = run.actions.find((candidate) => candidate.request === request)
  if (action?.outcome === 'approved' && result.removed) return skipActions(run, result.removed)
  if (!action || result.outcome === 'skipped') return
  Object.assign(action, result)
  const { outcome } = result
  const status = ({ succeeded: null, failed: 'failed', unknown: 'unverified' } as const)[outcome]
  addToVerdict(run, status, (say) => say.action[outcome](action.command))
  // Later actions were drafted on the assumption that this one worked.
  if (status) for (const later of openActions(run)) later.outcome = 'skipped'
}

/** The work stays delivered. An action that is running is stopped, and reports for itself. */
export function cancelActions(turn: Turn): void {
  const { run } = turn
  const running = run.jobs.find(({ step, released }) => step.kind === 'act' && released)
  if (running) turn.effects.push({ type: 'stop_job', job: running.id })
  run.jobs = running ? [running] : []
  skipActions(
    run,
    inBoth((say) => say.action.cancelled),
  )
}

/** An approved action is left alone, because its job checks for removed work just before it starts. */
export function takeRemoval({ run }: Turn, { why }: EventOf<'work_removed'>): void {
  const [next] = openActions(run)
  if (next && next.outcome !== 'approved') skipActions(run, why)
}

function skipActions(run: Run, why: Said): void {
  run.paused = false
  for (const action of openActions(run)) action.outcome = 'skipped'
  addToVerdict(run, null, (say) => why[say.language])
}

function addToVerdict(
  run: Run,
  status: 'failed' | 'unverified' | null,
  sentence: (say: Phrases) => string,
): void {
  if (!run.ending) return
  const { reasons } = run.ending
  run.ending = {
    status: status ?? run.ending.status,
    reasons: inBoth((say) => `${reasons[say.language]}\n${sentence(say)}`),
  }
}
