// The staff has changed. Whatever a retired agent had, or one that has changed its rank, goes to another.
import { CEO, CHAIRMAN, type Rank } from '../domain/agents/agent.ts'
import { type Call, isCall } from '../domain/runs/job.ts'
import type { Run } from '../domain/runs/run.ts'
import { escalate } from './andon/pull.ts'
import { hasRank, sectionOf, whoCovers, workerOr } from './core/chain.ts'
import type { EventOf } from './core/events.ts'
import { issue, openSteps, withdraw, withdrawJob } from './core/jobs.ts'
import { taskByKey } from './core/tasks.ts'
import { plain, post, type Turn } from './core/turn.ts'
import { passOn } from './phases/7-report.ts'
import { dropRetiredDraft } from './routes/staffing.ts'

export function takeRoster(turn: Turn, { roster, staffed }: EventOf<'restaffed'>): void {
  const { run } = turn
  const before = plain(run.roster)
  Object.assign(run, { roster, staffed })
  const nameOf = (agent: string): string =>
    [...roster, ...before].find(({ id }) => id === agent)?.name ?? agent
  const told = new Set<string>()
  function handOver(from: string, to: string): string {
    if (from !== to && !told.has(`${from} ${to}`))
      post(turn, {
        from: CEO,
        type: 'agent_message',
        content: (say) => say.staffing.takesOver(nameOf(from), nameOf(to)),
      })
    told.add(`${from} ${to}`)
    return to
  }
  const formerRank = (agent: string): Rank | undefined =>
    before.find(({ id, rank }) => id === agent && !hasRank(run, id, rank))?.rank

  // A call in flight keeps its instructions, but not a right that has been taken away.
  const hasOtherTools = (agent: string): boolean =>
    new Set([before, roster].map((members) => members.find(({ id }) => id === agent)?.tools?.join())).size > 1

  if (formerRank(run.order.to)) run.order.to = CEO
  reassignWork(run, formerRank, handOver)
  reassignObjectives(turn, formerRank, handOver)
  for (const andon of run.andons) {
    if (andon.step && isCall(andon.step))
      andon.step.agent = handOver(andon.step.agent, successor(run, andon.step, formerRank))
  }
  for (const job of run.jobs.slice()) {
    const { step } = job
    if (!isCall(step)) continue
    const agent = successor(run, step, formerRank)
    if (agent === step.agent && !(step.kind === 'work' && hasOtherTools(agent))) continue
    withdrawJob(turn, job)
    if (step.kind === 'report') {
      if (step.hop === 2) passOn(turn, step)
    } else if (step.kind !== 'andon') {
      const again = job.again ?? (job.released ? { cause: 'interrupted' as const, detail: '' } : null)
      issue(turn, { ...plain(step), agent: handOver(step.agent, agent) }, { again })
    }
  }
  for (const andon of run.andons.filter(({ judge }) => judge !== CHAIRMAN && formerRank(judge))) {
    andon.judge = ''
    escalate(turn, andon)
  }
  dropRetiredDraft(turn)
}

type FormerRank = (agent: string) => Rank | undefined
type HandOver = (from: string, to: string) => string

function reassignWork(run: Run, formerRank: FormerRank, handOver: HandOver): void {
  const leaderOr = (leader: string, domain: string): string =>
    formerRank(leader) ? handOver(leader, whoCovers(run, 'leader', domain)) : leader
  const isMerged = (id: string): boolean =>
    run.tasks.some(({ spec, stage }) => spec.id === id && stage === 'merged')
  // The chairman may go back to the earlier plan.
  for (const section of [...run.sections, ...(run.earlierPlan?.fields.sections ?? [])]) {
    const { domain, tasks, worker } = section
    section.leader = leaderOr(section.leader, domain)
    section.worker = workerOr(run, worker, domain, tasks)
    if (tasks.length === 0 || !tasks.every(({ id }) => isMerged(id))) handOver(worker, section.worker)
    if (formerRank(section.officer)) section.officer = CEO
  }
  for (const task of run.tasks) {
    task.leader = leaderOr(task.leader, task.domain)
    // A merged task keeps the name of whoever did it, unless it is opened again.
    if (task.stage !== 'merged')
      task.worker = handOver(task.worker, workerOr(run, task.worker, task.domain, [task.spec]))
  }
}

/** The CEO takes an officer's objective back. The Council goes on without that officer. */
function reassignObjectives(turn: Turn, formerRank: FormerRank, handOver: HandOver): void {
  const { run } = turn
  const hasReported = (agent: string): boolean => run.sitreps.some(({ from }) => from === agent)
  for (const sitrep of run.sitreps) {
    if (formerRank(sitrep.to) === 'officer' && !hasReported(sitrep.to)) sitrep.to = CEO
  }
  const left = run.delegations.filter(({ officer }) => formerRank(officer))
  if (left.length === 0) return
  const ofCeo = run.delegations.filter(({ officer }) => officer === CEO || formerRank(officer))
  const objective = ofCeo.map((delegation) => delegation.objective).join('\n\n')
  run.delegations = run.delegations.filter((delegation) => !ofCeo.includes(delegation))
  withdraw(turn, (step) => step.kind === 'debate' && !!formerRank(step.agent))
  if (run.route === 'council') return

  run.delegations.push({ officer: CEO, objective })
  for (const { officer } of left) handOver(officer, CEO)
  const directing = openSteps(run).some((step) => step.kind === 'directive' && formerRank(step.agent))
  if (!directing) return
  withdraw(turn, (step) => step.kind === 'directive' && (step.agent === CEO || !!formerRank(step.agent)))
  issue(turn, { kind: 'directive', agent: CEO })
}

/** Who makes this call now. */
function successor(run: Run, call: Call, formerRank: FormerRank): string {
  if (call.kind === 'work') return taskByKey(run, call.task).worker
  const rank = formerRank(call.agent)
  if (!rank) return call.agent
  if (call.kind === 'plan') return sectionOf(run, call.domain)?.leader ?? CEO
  if (call.kind === 'evaluate') return whoCovers(run, 'evaluator', taskByKey(run, call.task).domain)
  if (call.kind === 'intake') return CEO
  if (rank === 'leader') return run.sections[0]?.leader ?? whoCovers(run, rank, '')
  return call.kind === 'remedies' ? whoCovers(run, rank, 'engineering') : CEO
}
