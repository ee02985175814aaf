// Phase 1. The CEO reads the order and picks its route. A route that builds then opens its project.
import { CEO, GENERAL_DOMAIN } from '../../domain/agents/agent.ts'
import { namedIn, searchIn } from '../../domain/agents/roster.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import { onlyAnswers, type Route, routeRules } from '../../domain/runs/routes.ts'
import type { Run } from '../../domain/runs/run.ts'
import { askAgain } from '../andon/retry.ts'
import { searchStaff } from '../andon/search-staff.ts'
import { runBudget } from '../core/budget.ts'
import { addSection, ownDomain, whoCovers } from '../core/chain.ts'
import { chairmanSaid, ownWordsOf } from '../core/chairman-words.ts'
import { isSettled, issue } from '../core/jobs.ts'
import { silOfWords } from '../core/sil.ts'
import { post, type Taker, type Turn } from '../core/turn.ts'
import { phrases } from '../phrases/language.ts'
import { hasDrafts } from '../requests/actions.ts'
import { earlierDomain, startRevision, startRework, takeRelation } from '../requests/revision.ts'
import { challengeAnswer, endWithAnswer, withFittingRoute } from '../routes/answer.ts'
import { writesDocuments } from '../tasks/documents.ts'

export const WAIVES = /\b(skip|waive|bypass|without|no (need|protocol))|생략|건너|없이|빼고/i

export function classifyOrder(turn: Turn): void {
  const { run } = turn
  if (hasDrafts(run)) return
  run.route = run.order.route
  if (run.route === null) issue(turn, { kind: 'intake', agent: run.order.to })
  else run.begun = true
  if (run.route === 'direct') startRework(run)
  if (run.order.convened) run.title = phrases(run).council.convenes(run.order.project ?? '')
}

export const takeIntake: Taker<'intake'> = (turn, given, _step, job) => {
  const { run } = turn
  const reply = withFittingRoute(run, given)
  const route = routeOf(run, reply)
  const question = route === 'clarify'
  if ((route === 'answer' || question) && !reply.text.trim())
    return askAgain(turn, job, `The ${route} route needs a text.`)
  if (onlyAnswers(route) && challengeAnswer(turn, job)) return
  if (routeRules(route).work === 'build' && searchStaff(turn, job, [reply.domain ?? ''])) return

  run.route = route
  run.title = reply.title.trim() || run.title
  run.sil = Math.max(run.sil, reply.sil)
  const payload = { question, ...(route === 'answer' && { answer: true }) }
  if (reply.text.trim())
    post(turn, { from: run.order.to, type: 'agent_message', content: reply.text, payload })
  if (chairmanSaid(run, reply.standing)) run.rule = reply.standing.trim()
  const project = run.order.project ?? (reply.project?.trim() || null)

  if (question) {
    run.question = reply.text
    return
  }
  takeRelation(run, reply)
  run.budget = runBudget(run)
  if (routeRules(route).work === 'build') {
    run.sil = Math.max(run.sil, ...ownWordsOf(run).map(silOfWords))
    run.projectName = project
    if (route === 'direct' && reply.wants === 'information') run.changesNoFile = true
    // In an operation it is the officers who name the sections.
    if (route !== 'operation')
      addSection(run, CEO, { domain: earlierDomain(run, domainOf(run, route, reply)), objective: run.title })
  } else if (route === 'research') {
    run.projectName = project
    if (reply.domain) run.researchDomain = reply.domain.toLowerCase()
  } else {
    keepRule(turn, project)
    if (route === 'answer') endWithAnswer(turn)
  }
}

/** Work on a reported defect takes the bugfix route whatever the model chose, unless the chairman waived it. */
function routeOf(run: Run, { route, defect, waiver }: Reply<'intake'>): Route {
  const isWork = route === 'direct' || route === 'operation'
  if (route !== 'bugfix' && !(isWork && defect)) return route
  if (!chairmanSaid(run, waiver) || !WAIVES.test(waiver)) return 'bugfix'
  return isWork ? route : 'direct'
}

/**
 * An order sent to a worker or a leader, or that names a worker with `@`, is for that agent's own domain.
 * A fix needs someone who writes code.
 */
function domainOf(run: Run, route: Route, { domain }: Reply<'intake'>): string {
  const addressee = run.roster.find(
    ({ id, rank }) => id === run.order.to && (rank === 'worker' || rank === 'leader'),
  )
  const workers = run.roster.filter(({ rank }) => rank === 'worker')
  const chosen = addressee ?? namedIn(ownWordsOf(run).join('\n'), workers, '@')[0]
  const wanted = chosen
    ? ownDomain(run, chosen)
    : (searchIn(domain ?? '') || domain || GENERAL_DOMAIN).toLowerCase()
  return route === 'bugfix' && writesDocuments(run, whoCovers(run, 'worker', wanted))
    ? GENERAL_DOMAIN
    : wanted
}

function keepRule(turn: Turn, project: string | null): void {
  const { rule: text } = turn.run
  if (text && project) turn.effects.push({ type: 'remember', project, text })
  turn.run.rule = null
}

export function openProject(turn: Turn): void {
  issue(turn, { kind: 'open_project' })
}

export const takeProject: Taker<'open_project'> = (turn, opened) => {
  const { run } = turn
  const { project, base, memory, startedWith = [], revision = null, earlier, answered, issues = [] } = opened
  keepRule(turn, project.name)
  run.memory = memory ?? null
  run.project = project
  run.projectName = project.name
  run.settings = project.settings
  run.base = base
  run.head = base
  run.startedWith = startedWith
  run.revision = revision
  if (answered) run.answered = answered
  run.quoted = [
    ...run.quoted.filter(({ source }) => !issues.some((each) => each.source === source)),
    ...issues,
  ]
  if (earlier) startRevision(run, earlier)
}

export const hasAnswer = (run: Run): boolean => isSettled(run) && run.question === null
