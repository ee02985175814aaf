// No work starts until its plan is approved. `adopt` is the only code that gives a run its tasks.
import { CEO, CHAIRMAN } from '../../domain/agents/agent.ts'
import type { PlanCard } from '../../domain/company/messages.ts'
import { NO_SETTINGS } from '../../domain/projects/project.ts'
import type { Approval, Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { unique } from '../../domain/unique.ts'
import { runBudget, setBudget, taskBudget, typicalCost } from '../core/budget.ts'
import type { EventOf } from '../core/events.ts'
import { abandon, isSettled, issue } from '../core/jobs.ts'
import { redoPlan } from '../core/replan.ts'
import { silOfChange, silOfPlan } from '../core/sil.ts'
import { dropTask } from '../core/tasks.ts'
import { askChairman, isSame, nextId, plain, post, type Taker, type Turn } from '../core/turn.ts'
import { phrases, type Wording } from '../phrases/language.ts'
import { planText } from '../phrases/texts.ts'
import { standingChecks } from '../tasks/checks.ts'
import { FIRST_STAGE } from '../tasks/stages.ts'
import { amendmentOf, dropPendingWords, stopReplacedTasks } from './amendment.ts'
import { planCard, type PlannedTask, plannedTasks, proposal, sameTask } from './plan.ts'
import { fitsEarlierApproval } from './revision.ts'

const STANDING_SIL = 2

export function vetPlan(turn: Turn): void {
  const { run } = turn
  const specs = plannedTasks(run).map(({ spec }) => spec)
  const actions = run.sections.flatMap((section) => section.actions)
  run.sil = Math.max(run.sil, silOfPlan(specs, actions))
  // Tasks of the plan in force go on meanwhile, and may land, so their checks are vetted again too.
  const commands = unique([...proposal(run).checks, ...(run.approval?.checks ?? [])])
  issue(turn, { kind: 'vet_plan', commands })
}

export const takeVetting: Taker<'vet_plan'> = ({ run }, vetted) => {
  const { missingTools, standing, noSandbox, cautions, hooks } = vetted
  Object.assign(run, { missingTools, standing, noSandbox, cautions, hooks })
}

export function seekApproval(turn: Turn): void {
  const { run } = turn
  const plan = proposal(run)
  const grounds = approvedAlready(run, plan) ?? (isCoveredByEarlier(run, plan) ? 'earlier' : null)
  if (grounds === 'standing' && run.standing && runBudget(run, plan.taskTokens) > run.standing.tokens)
    setBudget(run, run.standing.tokens)
  if (grounds === null) return askForPlan(turn)
  const card = cardOf(run)
  const content: Wording = (say) => {
    const note = say.approvedAlready[grounds]
    return grounds === 'unchanged' ? note : `${note}\n\n${planText(say, card)}`
  }
  post(turn, { from: CEO, type: 'agent_message', content, payload: { approved: grounds, plan: card } })
  const isFirst = run.approval === null
  adopt(turn, (grounds !== 'earlier' && run.approval) || plan)
  if (isFirst || grounds === 'earlier') run.budget = runBudget(run)
}

function cardOf(run: Run): PlanCard {
  const plan = planCard(run)
  return { ...plan, amendment: amendmentOf(run, plan) }
}

export function askForPlan(turn: Turn): void {
  const { run } = turn
  const card = cardOf(run)
  stopReplacedTasks(turn)
  run.planRequest = askChairman(turn, CEO, card, planText(phrases(run), card))
}

export function decidePlan(turn: Turn, { verdict, note, budget }: EventOf<'decided'>): void {
  const { run } = turn
  if (verdict === 'reject' && run.earlierPlan?.stands) return keepApprovedPlan(turn)
  if (verdict === 'reject') return abandon(turn, 'cancelled', (say) => say.planRejected(note))
  if (budget !== null) setBudget(run, budget)
  if (verdict === 'revise') return redoPlan(turn, CHAIRMAN, note ?? '')

  run.planRequest = null
  const approval = proposal(run)
  const saved = run.approval?.settings ?? run.project?.settings
  adopt(turn, approval)
  run.budget = runBudget(run)
  if (!run.project) return
  const settings = isSame(run.settings, saved ?? null) ? null : run.settings
  turn.effects.push(
    plain({
      type: 'save_approval',
      project: run.project.id,
      settings,
      checks: approval.checks,
      hooks: run.hooks,
    }),
  )
}

/** Every task keeps its progress. One that was given up for the rejected plan starts afresh. */
function keepApprovedPlan(turn: Turn): void {
  const { run } = turn
  Object.assign(run, run.earlierPlan?.fields, { earlierPlan: null, replan: null, planRequest: null })
  dropPendingWords(run)
  if (run.bugfix) run.bugfix.proof = plain(run.approval?.proof ?? null)
  for (const { actions, files } of run.tasks)
    run.sil = Math.max(run.sil, actions.length > 0 ? 4 : silOfChange(files))
  for (const [position, planned] of plannedTasks(run).entries()) {
    if (!run.tasks.some(({ spec }) => spec.id === planned.spec.id))
      run.tasks.splice(position, 0, newTask(run, planned))
  }
  post(turn, { from: CEO, type: 'agent_message', content: (say) => say.planKept })
}

export function isApproved(run: Run): boolean {
  return isSettled(run) && run.planRequest === null && run.approval !== null
}

function approvedAlready(run: Run, plan: Approval): 'unchanged' | 'inside' | 'standing' | null {
  const { approval } = run
  const byChairman = run.replan?.from === CHAIRMAN
  // Work on a file that agents do not see is never begun without the chairman.
  if (plan.unseen.some((file) => !approval?.unseen.includes(file))) return null
  if (approval === null) return !byChairman && fitsStandingApproval(run, plan) ? 'standing' : null

  // Leaving a check out changes what the chairman was promised as much as adding one does.
  const inside =
    isSame(plan.checks.toSorted(), approval.checks.toSorted()) &&
    isSame(plan.settings, approval.settings) &&
    isSame(plan.proof, approval.proof) &&
    plan.changesTests.every((file) => approval.changesTests.includes(file)) &&
    plan.kinds.every((kind) => approval.kinds.includes(kind)) &&
    plan.domains.every((domain) => approval.domains.includes(domain)) &&
    plan.taskTokens <= approval.taskTokens &&
    plan.sil <= approval.sil
  if (!inside) return null
  if (!byChairman) return 'inside'
  const tasks = plannedTasks(run)
  const unchanged = tasks.length === run.tasks.length && tasks.every(({ spec }) => sameTask(run, spec))
  return unchanged && run.decisions.at(-1)?.kind === 'amendment' ? 'unchanged' : null
}

/** A chairman who sent a card back is shown the next one. */
function isCoveredByEarlier(run: Run, plan: Approval): boolean {
  const wasSentBack = run.replan?.from === CHAIRMAN && run.decisions.at(-1)?.kind !== 'amendment'
  return !wasSentBack && fitsEarlierApproval(run, plan)
}

function fitsStandingApproval(run: Run, plan: Approval): boolean {
  const settings = run.project?.settings ?? NO_SETTINGS
  const known = [...standingChecks(settings), ...(run.standing?.checks ?? [])]
  return (
    run.standing !== null &&
    // The plan follows from a stranger's words.
    run.quoted.length === 0 &&
    plan.sil <= STANDING_SIL &&
    plan.changesTests.length === 0 &&
    typicalCost(run, plan.taskTokens) <= run.standing.tokens &&
    isSame(plan.settings, settings) &&
    plan.checks.every((command) => known.includes(command))
  )
}

/** An unchanged task keeps its progress. Any other starts afresh. */
function adopt(turn: Turn, approval: Approval): void {
  const { run } = turn
  const tasks = plannedTasks(run).map((planned) => sameTask(run, planned.spec) ?? newTask(run, planned))
  const keys = new Set(tasks.map(({ key }) => key))
  for (const task of run.tasks.filter(({ key }) => !keys.has(key))) dropTask(turn, task)
  for (const task of tasks) task.repairs = task.repairs.filter((command) => approval.checks.includes(command))
  run.tasks = tasks
  if (run.bugfix && !isSame(run.approval?.proof ?? null, approval.proof)) run.bugfix.seenFailing = false
  run.approval = approval
  run.replan = null
  run.earlierPlan = null
  for (const decision of run.decisions) delete decision.isPending
}

function newTask(run: Run, planned: PlannedTask): Task {
  return {
    ...planned,
    key: nextId(run),
    stage: FIRST_STAGE,
    base: null,
    carry: null,
    carryFrom: null,
    landed: null,
    commit: null,
    files: [],
    notes: [],
    approved: [],
    declined: [],
    summary: '',
    message: '',
    checklist: null,
    actions: [],
    results: [],
    repairs: [],
    setback: null,
    proof: null,
    wasUnproved: false,
    launch: null,
    findings: [],
    budget: taskBudget(run, planned.spec),
    spent: 0,
    fixes: 0,
    conflicts: 0,
    tokens: 0,
    autoFixes: 0,
  }
}
