// The chain of command: who does a domain's work, and who answers to whom.
import { CEO, GENERAL_DOMAIN, type Member, type Rank } from '../../domain/agents/agent.ts'
import type { Step } from '../../domain/runs/job.ts'
import type { TaskSpec } from '../../domain/runs/replies.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Section } from '../../domain/runs/section.ts'
import { taskOfStep } from './tasks.ts'

/** The agent of this rank who has that id or covers the domain, or else the generalist. */
export function whoCovers(run: Run, rank: Rank, domain: string): string {
  return chooseFrom(
    run.roster.filter((member) => member.rank === rank),
    domain,
    rank,
  )
}

function chooseFrom(candidates: Member[], domain: string, rank: Rank): string {
  const covering = (word: string): Member | undefined =>
    candidates.find(({ id }) => id === word && word === domain) ??
    candidates.find(({ domains }) => domains.includes(word))
  const words = [domain, ...domain.split(/[^\p{L}\p{N}]+/u), GENERAL_DOMAIN]
  const chosen = words.map(covering).find(Boolean) ?? candidates[0]
  if (!chosen) throw new Error(`The company has no ${rank}`)
  return chosen.id
}

/** The word that leads to this agent: its own domain, or its id where another has that domain too. */
export function ownDomain(run: Run, { id, rank, domains: [own] }: Member): string {
  return own !== undefined && whoCovers(run, rank, own) === id ? own : id
}

export function hasRank(run: Run, agent: string, rank: Rank): boolean {
  return run.roster.some((member) => member.id === agent && member.rank === rank)
}

/** `worker` if it can still do these tasks, and otherwise the domain's own. Code goes only to a worker who writes code. */
export function workerOr(run: Run, worker: string, domain: string, specs: TaskSpec[]): string {
  const isCode = specs.some(({ paths }) => !paths)
  const workers = run.roster.filter(({ rank }) => rank === 'worker')
  const able = workers.filter(({ writes }) => writes === 'code' || !isCode)
  const candidates = able.length > 0 ? able : workers
  return candidates.some(({ id }) => id === worker) ? worker : chooseFrom(candidates, domain, 'worker')
}

/** The domain's leader. A specialist who writes code gets the general leader in place of one whose own worker writes documents. */
function leaderFor(run: Run, domain: string): string {
  const writes = (word: string): Member['writes'] | undefined =>
    run.roster.find(({ id }) => id === whoCovers(run, 'worker', word))?.writes
  const leader = run.roster.find(({ id }) => id === whoCovers(run, 'leader', domain))
  const fits =
    leader?.domains.includes(domain) ||
    writes(domain) !== 'code' ||
    writes(leader?.domains[0] ?? '') === 'code'
  return whoCovers(run, 'leader', fits ? domain : GENERAL_DOMAIN)
}

/** Objectives in one domain become one section, so that one leader plans them together. */
export function addSection(run: Run, officer: string, wanted: { domain: string; objective: string }): void {
  const domain = wanted.domain.trim().toLowerCase()
  const existing = run.sections.find((section) => section.domain === domain)
  if (existing) {
    existing.objective += `\n\n${wanted.objective}`
    return
  }
  run.sections.push({
    domain,
    objective: wanted.objective,
    officer,
    leader: leaderFor(run, domain),
    worker: whoCovers(run, 'worker', domain),
    tasks: [],
    actions: [],
    requirements: [],
    settings: null,
    planned: false,
  })
}

export function sectionOf(run: Run, domain: string): Section | undefined {
  return run.sections.find((section) => section.domain === domain)
}

export function officerOf(run: Run, domain: string): string {
  return sectionOf(run, domain)?.officer ?? CEO
}

/** The agents above whoever does this step, nearest first. Above them all is the chairman. */
export function superiorsOf(run: Run, step: Step): string[] {
  switch (step.kind) {
    case 'work':
    case 'evaluate': {
      const task = taskOfStep(run, step)
      return task ? [...new Set([task.leader, officerOf(run, task.domain), CEO])] : []
    }
    case 'plan':
      return [...new Set([officerOf(run, step.domain), CEO])]
    case 'directive':
    case 'debate':
      return [CEO]
    default:
      return []
  }
}
