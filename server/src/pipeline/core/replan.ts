import { CHAIRMAN } from '../../domain/agents/agent.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { sectionOf } from './chain.ts'
import { openSteps, sendTo } from './jobs.ts'
import { isSame, plain, type Turn } from './turn.ts'

function noteWhy(run: Run, from: string, reason: string): void {
  if (run.approval ? run.replan === null : run.planRequest !== null) {
    const { sil, route, opord, delegations, sections, settings } = run
    const fields = plain({ sil, route, opord, delegations, sections, settings })
    run.earlierPlan = { stands: run.approval !== null, fields }
  }
  // Once the chairman has asked for a change, the outcome is theirs to approve, whoever else asks for one.
  run.replan = { from: run.replan?.from === CHAIRMAN ? CHAIRMAN : from, reason }
}

/** Has one domain's leader, or every leader, plan again. */
export function redoPlan(turn: Turn, from: string, reason: string, domain?: string): void {
  const { run } = turn
  if (!hasReachedLeaders(run)) {
    // The leaders have yet to be asked, and will be told every decision. Only an approved plan is being redone.
    if (run.approval) noteWhy(run, from, reason)
    return
  }
  noteWhy(run, from, reason)
  for (const section of run.sections) {
    if (domain === undefined || section.domain === domain) section.planned = false
  }
  sendTo(turn, 'leader')
}

/** For a plan that has turned out not to be workable, so that there is no going back to it. */
export function replacePlan(turn: Turn, from: string, reason: string): void {
  redoPlan(turn, from, reason)
  if (turn.run.earlierPlan) turn.run.earlierPlan.stands = false
}

/** The plan that is being made has not kept this task as it is, or has yet to say. */
export function mayBeReplaced(run: Run, { spec, domain }: Task): boolean {
  if (run.replan === null) return false
  const section = sectionOf(run, domain)
  return !section?.planned || !section.tasks.some((kept) => kept.id === spec.id && isSame(kept, spec))
}

/** Has the CEO delegate afresh. A direct order becomes an operation. */
export function redoOpord(turn: Turn, from: string, reason: string): void {
  noteWhy(turn.run, from, reason)
  turn.run.route = 'operation'
  turn.run.sections = []
  sendTo(turn, 'ceo')
}

function hasReachedLeaders(run: Run): boolean {
  const directing = openSteps(run).some(({ kind }) => kind === 'directive')
  // No amendment skips a step of the bugfix protocol.
  const diagnosing = run.route === 'bugfix' && !run.bugfix?.chosen
  return run.project !== null && run.sections.length > 0 && !directing && !diagnosing
}
