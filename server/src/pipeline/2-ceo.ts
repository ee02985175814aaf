import { CEO } from '../domain/agent.ts'
import type { Job } from '../domain/job.ts'
import type { Delegation, Reply } from '../domain/replies.ts'
import type { Run } from '../domain/run.ts'
import { runBudget } from './budget.ts'
import { askAgain } from './failure.ts'
import { issue } from './jobs.ts'
import { post, type Turn } from './turn.ts'

export function writeOpord(turn: Turn): void {
  const { run } = turn
  // Once a plan is approved, only the chairman changes the budget.
  if (!run.approval) run.budget = runBudget(run)
  run.debate = { opinions: [], rebuttals: [], ruling: null }
  issue(turn, { kind: 'opord', agent: CEO })
}

export function takeOpord(turn: Turn, job: Job, reply: Reply<'opord'>): void {
  const { delegations, ...paragraphs } = reply
  if (!delegate(turn, job, delegations)) return
  const id = post(turn, { from: CEO, type: 'opord', content: reply.mission, payload: reply })
  turn.run.opord = { ...paragraphs, post: id }
}

/** Keeps one delegation for each officer. False when the CEO named someone else, and has been asked again. */
export function delegate(turn: Turn, job: Job, delegations: Delegation[]): boolean {
  const byOfficer = Map.groupBy(delegations, ({ officer }) => officer.toLowerCase())
  const officers = officersOf(turn.run)
  const unknown = [...byOfficer.keys()].find((id) => !officers.includes(id))
  if (unknown !== undefined) {
    askAgain(turn, job, `There is no officer "${unknown}". Delegate to: ${officers.join(', ')}.`)
    return false
  }
  turn.run.delegations = [...byOfficer].map(([officer, own]) => ({
    officer,
    objective: own.map(({ objective }) => objective).join('\n\n'),
  }))
  return true
}

function officersOf(run: Run): string[] {
  return run.roster.filter(({ rank }) => rank === 'officer').map(({ id }) => id)
}
