// An order about an earlier change. An adjustment within what the chairman approved for that change needs no new approval.
import { CEO, GENERAL_DOMAIN } from '../../domain/agents/agent.ts'
import { LONGEST_PROSE, MAX_TASK_CHECKS, type Reply, Size, type TaskSpec } from '../../domain/runs/replies.ts'
import type { Earlier } from '../../domain/runs/revision.ts'
import { routeRules } from '../../domain/runs/routes.ts'
import type { Approval, Run } from '../../domain/runs/run.ts'
import { unique } from '../../domain/unique.ts'
import { runBudget, taskBudget } from '../core/budget.ts'
import { addSection, whoCovers } from '../core/chain.ts'
import { ownWordsOf, wordsOf } from '../core/chairman-words.ts'
import { silOfWords } from '../core/sil.ts'
import { isSame, plain } from '../core/turn.ts'
import { phrases } from '../phrases/language.ts'
import { writesDocuments } from '../tasks/documents.ts'
import { proposal } from './plan.ts'

const TASK_ID = 'revision'

/** An earlier approval never covers SIL 4, because a leader has to draft the outward action. */
const HIGHEST_SIL = 3

/** With no `relation` the order counts as an adjustment, since most replies to a report are about its change. */
export function takeRelation(run: Run, { relation }: Reply<'intake'>): void {
  if (!run.earlier) return
  run.earlier.isAdjusted = run.route === 'direct' && relation !== 'extends'
  if (relation !== 'unrelated') return
  run.earlier = null
  run.order.revises = null
}

/** A rework names its change, so the CEO has nothing to decide. */
export function startRework(run: Run): void {
  const { earlier } = run
  if (!earlier) throw new Error(`Run ${run.id} has no change to rework`)
  earlier.isAdjusted = true
  run.title = phrases(run).revision.rework(earlier.title)
  run.sil = silOfWords(ownWordsOf(run).join('\n'))
  run.budget = runBudget(run)
  addSection(run, CEO, { domain: earlierDomain(run, GENERAL_DOMAIN), objective: run.title })
}

/** An adjustment stays with those who made the change. One who writes code can adjust any part of it. */
export function earlierDomain(run: Run, wanted: string): string {
  const domains = run.earlier?.isAdjusted ? run.earlier.approved.tasks.map(({ domain }) => domain) : []
  const coding = domains.filter((domain) => !writesDocuments(run, whoCovers(run, 'worker', domain)))
  const choices = coding.length > 0 ? coding : domains
  return choices.includes(wanted) ? wanted : (choices[0] ?? wanted)
}

/** Once the project is open. An adjustment of a pending change gets one task, with the earlier checks, in place of a plan. */
export function startRevision(run: Run, now: Earlier): void {
  const earlier = { ...now, isAdjusted: run.earlier?.isAdjusted ?? false }
  const { revision, sections } = run
  run.earlier = earlier
  if (!revision) return
  // These may fail at the baseline, which would otherwise excuse them.
  const failing = earlier.obstacle?.cause === 'checks' ? earlier.obstacle.names : []
  run.fixedChecks = unique([...earlier.fixedChecks, ...failing])

  const [section] = sections
  if (!section || !earlier.isAdjusted) return
  const task = taskFor(run, earlier, section.worker)
  section.tasks = [task]
  section.planned = task.checks.length <= MAX_TASK_CHECKS && fitsEarlierApproval(run, proposal(run))
  if (!section.planned) {
    section.tasks = []
    return
  }
  section.requirements = plain(earlier.approved.requirements)
  run.order.budget ??= earlier.approved.budget
  // The whole change is checked and judged again, as the chairman will review it.
  run.base = revision.from
}

function taskFor(run: Run, { approved: { tasks } }: Earlier, worker: string): TaskSpec {
  const paths = unique(tasks.flatMap((task) => task.paths ?? []))
  const changesTests = unique(tasks.flatMap((task) => task.changes_tests ?? []))
  const kind = tasks.every((task) => task.kind) && tasks[0]?.kind
  return {
    id: TASK_ID,
    title: run.title,
    brief: wordsOf(run).join('\n\n').slice(0, LONGEST_PROSE).toWellFormed(),
    size: Size.options.findLast((size) => tasks.some((task) => task.size === size)) ?? 'S',
    needs: [],
    checks: unique(tasks.flatMap(({ checks }) => checks)),
    criteria: [...phrases(run).revision.criteria],
    ...(kind && { kind }),
    ...(changesTests.length > 0 && { changes_tests: changesTests }),
    ...(writesDocuments(run, worker) && paths.length > 0 && { paths: paths.slice(0, 20) }),
  }
}

/** Null when the reply has turned out to be a question, or to ask only for an outward action. */
export function changeBeingRevised({ earlier, route, ending, approval, tasks }: Run): number | null {
  const isBuilding = routeRules(route).work === 'build' && !ending && (!approval || tasks.length > 0)
  return isBuilding && earlier?.state === 'pending' ? earlier.run_id : null
}

/** No leader wrote the run's one task. */
export function isUnplanned(run: Run): boolean {
  return run.revision !== null && run.tasks.length === 1 && run.tasks[0]?.spec.id === TASK_ID
}

/** A discard or an undo ends the approval. A revision may leave no check out, since it replaces what they proved. */
export function fitsEarlierApproval(run: Run, plan: Approval): boolean {
  const { earlier } = run
  if (!earlier?.isAdjusted || !['pending', 'accepted'].includes(earlier.state)) return false
  const { settings, checks, sil, tasks } = plain(earlier.approved)
  return (
    plan.unseen.length === 0 &&
    isSame(plan.settings, settings) &&
    plan.checks.every((command) => checks.includes(command)) &&
    (earlier.state === 'accepted' || plan.checks.length === checks.length) &&
    plan.changesTests.every((file) => tasks.some((task) => task.changes_tests?.includes(file))) &&
    plan.domains.every((domain) => tasks.some((task) => task.domain === domain)) &&
    plan.sil <= Math.min(sil, HIGHEST_SIL) &&
    plan.taskTokens <= tasks.reduce((sum, task) => sum + taskBudget(run, task), 0)
  )
}
