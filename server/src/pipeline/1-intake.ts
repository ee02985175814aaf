import { CEO, GENERAL_DOMAIN } from '../domain/agent.ts'
import type { Job } from '../domain/job.ts'
import type { Reply } from '../domain/replies.ts'
import type { Run } from '../domain/run.ts'
import { runBudget } from './budget.ts'
import { addSection } from './chain.ts'
import type { Results } from './events.ts'
import { askAgain } from './failure.ts'
import { isSettled, issue } from './jobs.ts'
import { inBoth } from './phrases.ts'
import { silOfWords } from './sil.ts'
import { post, type Turn } from './turn.ts'

export function classifyOrder(turn: Turn): void {
  turn.run.route = null
  issue(turn, { kind: 'intake', agent: CEO })
}

export function takeIntake(turn: Turn, job: Job, reply: Reply<'intake'>): void {
  const { run } = turn
  const problem = intakeProblem(reply)
  if (problem) return askAgain(turn, job, problem)

  const route = reply.route === 'bugfix' ? 'direct' : reply.route
  run.route = route
  run.title = reply.title.trim() || run.title
  run.sil = Math.max(run.sil, reply.sil)
  const question = route === 'clarify'
  if (reply.text.trim())
    post(turn, { from: CEO, type: 'agent_message', content: reply.text, payload: { question } })

  if (route === 'answer') {
    run.ending = { status: 'done', reasons: inBoth((say) => say.answered) }
    run.paused = false
  } else if (question) {
    run.question = reply.text
  } else {
    const words = [run.order.text, ...run.decisions.map(({ text }) => text)]
    run.sil = Math.max(run.sil, ...words.map(silOfWords))
    run.projectName = run.order.project ?? (reply.project?.trim() || null)
    run.budget = runBudget(run)
    if (route === 'direct')
      addSection(run, CEO, { domain: reply.domain || GENERAL_DOMAIN, objective: run.title })
  }
}

function intakeProblem({ route, text }: Reply<'intake'>): string | null {
  if (route === 'staffing')
    return 'The staffing route is not available. Use answer, clarify, direct or operation.'
  if ((route === 'answer' || route === 'clarify') && !text.trim()) return `The ${route} route needs a text.`
  return null
}

export function openProject(turn: Turn): void {
  issue(turn, { kind: 'open_project' })
}

export function takeProject({ run }: Turn, { project, base }: Results['open_project']): void {
  run.project = project
  run.projectName = project.name
  run.settings = project.settings
  run.base = base
  run.head = base
}

export const isAnswered = (run: Run): boolean => isSettled(run) && run.route === 'answer'
export const hasQuestion = (run: Run): boolean => isSettled(run) && run.question !== null
export const hasAnswer = (run: Run): boolean => isSettled(run) && run.question === null
export const isDirect = (run: Run): boolean => isSettled(run) && run.route === 'direct'
