// Phase 4. Leaders plan one after another, so that each can depend on the tasks planned before.
import { GENERAL_DOMAIN } from '../../domain/agents/agent.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Section } from '../../domain/runs/section.ts'
import { acceptHandoff, type Handoff, rejectHandoff, requestHandoff } from '../andon/handoff.ts'
import { askAgain } from '../andon/retry.ts'
import { costProblems } from '../core/budget.ts'
import { addSection, sectionOf, whoCovers } from '../core/chain.ts'
import { issue } from '../core/jobs.ts'
import type { Taker, Turn } from '../core/turn.ts'
import { proposedSettings } from '../requests/plan.ts'
import { isOnlyQuestion, turnToResearch } from '../routes/research.ts'
import { withPaths, writesDocuments } from '../tasks/documents.ts'
import { graphProblems } from '../tasks/graph.ts'
import { mustProve, proofProblems, withProof } from '../tasks/regression.ts'

function handoffOf({ officer, leader, objective }: Section): Handoff {
  return { from: officer, to: leader, subject: objective }
}

export function planNextSection(turn: Turn): void {
  const section = turn.run.sections.find(({ planned }) => !planned)
  if (!section) return
  requestHandoff(turn, handoffOf(section))
  issue(turn, { kind: 'plan', agent: section.leader, domain: section.domain })
}

export const takePlan: Taker<'plan'> = (turn, reply, { domain }, job) => {
  const { run } = turn
  const section = sectionOf(run, domain)
  if (!section) throw new Error(`Run ${run.id} has no section for ${domain}`)
  if (reply.needs_code && canHandToDeveloper(run, section)) return handToDeveloper(turn, section)
  if (!reply.accept) return rejectHandoff(turn, job, handoffOf(section), reply.reason)
  if (reply.tasks.length + reply.actions.length === 0 && isOnlyQuestion(run)) return turnToResearch(turn)
  const proves = mustProve(run, domain)
  const proven = proves && reply.proof ? withProof(reply.tasks, reply.proof) : reply.tasks
  const tasks = writesDocuments(run, section.worker)
    ? proven.map((task) => withPaths(run, task))
    : proven.map((task) => ({ ...task, paths: undefined }))
  const problems = [
    ...(proves ? proofProblems(reply.proof, tasks) : []),
    ...planProblems(run, section, { ...reply, tasks }),
  ]
  if (problems.length > 0) return askAgain(turn, job, problems.slice(0, 10).join('\n'))

  acceptHandoff(turn, handoffOf(section), reply.reason)
  if (proves && run.bugfix) run.bugfix.proof = reply.proof ?? null
  section.tasks = tasks
  section.actions = reply.actions
  section.requirements = reply.requirements ?? []
  section.settings = reply.settings ?? section.settings
  section.planned = true
  run.settings = proposedSettings(run)
  planNextSection(turn)
}

function canHandToDeveloper(run: Run, { worker }: Section): boolean {
  return writesDocuments(run, worker) && !writesDocuments(run, whoCovers(run, 'worker', GENERAL_DOMAIN))
}

/** The section joins the general domain. An approval names its domains, so none for documents comes to cover code. */
function handToDeveloper(turn: Turn, { domain, officer, objective }: Section): void {
  const { run } = turn
  run.sections = run.sections.filter((section) => section.domain !== domain)
  addSection(run, officer, { domain: GENERAL_DOMAIN, objective })
  for (const section of run.sections) if (section.domain === GENERAL_DOMAIN) section.planned = false
  planNextSection(turn)
}

function planProblems(run: Run, section: Section, { tasks, actions }: Reply<'plan'>): string[] {
  const rest = run.sections.filter(({ domain }) => domain !== section.domain)
  const planned = rest.filter((other) => other.planned).flatMap((other) => other.tasks)
  const unsettled = rest.filter((other) => !other.planned).flatMap((other) => other.tasks.map(({ id }) => id))
  const listed = new Set([...planned, ...tasks].map(({ id }) => id))
  const merged = run.tasks
    .filter(({ stage, spec }) => stage === 'merged' && !listed.has(spec.id))
    .map(({ spec }) => ({ ...spec, needs: [] }))

  const others = [...planned, ...merged]
  const hasActions = [actions, ...rest.map((other) => other.actions)].flat().length > 0
  if (tasks.length + others.length === 0 && !hasActions && rest.every((other) => other.planned)) {
    return ['The plan has no tasks. Give at least one, or reject the handoff.']
  }
  return [
    ...graphProblems(tasks, { others, unsettled, documents: writesDocuments(run, section.worker) }),
    ...costProblems(run, [...planned, ...tasks]),
  ]
}
