// A plan that was made again: how it differs from the one before, and what stops while the chairman decides.
import type { PlanCard } from '../../domain/company/messages.ts'
import { type Amendment, type PlanChange, TASK_FIELDS } from '../../domain/runs/amendment.ts'
import { isCall } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import { figure } from '../../domain/text/numbers.ts'
import { mayBeReplaced } from '../core/replan.ts'
import { taskConcerned } from '../core/tasks.ts'
import type { Turn } from '../core/turn.ts'
import { leaveLine } from '../tasks/merge-queue.ts'
import { planCard } from './plan.ts'

type Plan = Omit<PlanCard, 'amendment'>
type Values = string | number | null | undefined | (string | number)[]

export function amendmentOf(run: Run, plan: Plan): Amendment | null {
  if (!run.earlierPlan) return null
  const { stands, fields } = run.earlierPlan
  const earlier = planCard({ ...run, ...fields })
  const givenUp = earlier.tasks.filter(({ id }) => !run.tasks.some(({ spec }) => spec.id === id))
  return {
    keeps_approved: stands,
    changes: [...taskChanges(earlier, plan), ...planChanges(earlier, plan)],
    restarts: stands ? givenUp.map(({ title }) => title) : [],
  }
}

function taskChanges(before: Plan, after: Plan): PlanChange[] {
  const onlyIn = (one: Plan, other: Plan): string[] =>
    one.tasks.filter(({ id }) => !other.tasks.some((task) => task.id === id)).map(({ title }) => title)
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)]
  const edits = after.tasks.flatMap((task) => {
    const earlier = before.tasks.find(({ id }) => id === task.id)
    return earlier
      ? TASK_FIELDS.flatMap((field) => compare(field, earlier[field], task[field], task.title))
      : []
  })
  return removed.length + added.length > 0 ? [{ about: 'task', task: null, removed, added }, ...edits] : edits
}

const PARTS: [PlanChange['about'], (plan: Plan) => Values][] = [
  [
    'requirement',
    ({ requirements }) => requirements.map(({ text, check }) => (check ? `${text} ($ ${check})` : text)),
  ],
  ['check', ({ checks }) => checks],
  ['action', ({ actions }) => actions.map(({ command }) => command)],
  ...(['setup', 'run', 'copy', 'read', 'hosts', 'ports'] as const).map(
    (name): [PlanChange['about'], (plan: Plan) => Values] => [name, ({ settings }) => settings[name]],
  ),
  ['sil', ({ sil }) => sil],
  ['budget', ({ budget_tokens }) => figure(budget_tokens)],
]

function planChanges(before: Plan, after: Plan): PlanChange[] {
  return PARTS.flatMap(([about, read]) => compare(about, read(before), read(after), null))
}

function compare(
  about: PlanChange['about'],
  before: Values,
  after: Values,
  task: string | null,
): PlanChange[] {
  const listed = (values: Values): string[] => [values ?? []].flat().map(String)
  const [was, is] = [listed(before), listed(after)]
  const removed = was.filter((value) => !is.includes(value))
  const added = is.filter((value) => !was.includes(value))
  return removed.length + added.length > 0 ? [{ about, task, removed, added }] : []
}

/**
 * Nothing is spent on a task that the waiting plan would replace, and it cannot land.
 * A stopped call is asked for again and held back. A merge starts again by itself if the task stays.
 */
export function stopReplacedTasks(turn: Turn): void {
  const { run } = turn
  for (const { id, step, released } of run.jobs) {
    const task = taskConcerned(run, step)
    if (released && isCall(step) && task && mayBeReplaced(run, task))
      turn.effects.push({ type: 'stop_job', job: id })
  }
  for (const task of run.tasks) if (task.stage === 'merge' && mayBeReplaced(run, task)) leaveLine(turn, task)
}

/** The chairman's requests for the rejected change bind no agent. */
export function dropPendingWords(run: Run): void {
  const dropped = run.decisions.filter(({ isPending }) => isPending).map(({ text }) => text)
  run.decisions = run.decisions.filter(({ isPending }) => !isPending)
  for (const { again } of run.jobs) if (again && dropped.includes(again.detail)) again.detail = ''
}
