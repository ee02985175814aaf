// Phase 7. Four hops: worker → leader → officer → CEO → chairman. Agents summarise the prose; code attaches the facts.
import { CEO, CHAIRMAN } from '../../domain/agents/agent.ts'
import type { StepOf } from '../../domain/runs/job.ts'
import type { Run, Sitrep } from '../../domain/runs/run.ts'
import { unique } from '../../domain/unique.ts'
import { officerOf } from '../core/chain.ts'
import type { Results } from '../core/events.ts'
import { issue } from '../core/jobs.ts'
import { taskByKey } from '../core/tasks.ts'
import { post, type Taker, type Turn } from '../core/turn.ts'
import { reportText } from '../phrases/texts.ts'
import { proofFacts } from '../proofs/report.ts'
import { reportCard, taskFacts } from '../tasks/evidence.ts'
import { takeNotes } from '../tasks/held.ts'

const LAST_HOP = 4

type Hop = StepOf<'report'>

export function workersReport(turn: Turn): void {
  turn.run.paused = false
  for (const { worker, leader, summary, key } of turn.run.tasks) {
    send(turn, { hop: 1, from: worker, to: leader, summary, tasks: [key] })
  }
}

export function leadersReport(turn: Turn): void {
  for (const agent of receiversOf(turn.run, 1)) summarise(turn, { kind: 'report', agent, hop: 2 })
}

/** On the direct route no officer stands between the leader and the CEO. */
export function officersReport(turn: Turn): void {
  const officers = receiversOf(turn.run, 2).filter((agent) => agent !== CEO)
  for (const agent of officers) summarise(turn, { kind: 'report', agent, hop: 3 })
}

export function ceoReports(turn: Turn): void {
  summarise(turn, { kind: 'report', agent: CEO, hop: LAST_HOP })
}

export function takeSummary(turn: Turn, { summary }: Results['report'], { agent, hop }: Hop): void {
  const { run } = turn
  const tasks = receivedBy(run, agent).flatMap((sitrep) => sitrep.tasks)
  const domain = run.tasks.find(({ key }) => tasks.includes(key))?.domain ?? ''
  const to = hop === LAST_HOP ? CHAIRMAN : hop === 2 ? officerOf(run, domain) : CEO
  send(turn, { hop, from: agent, to, summary, tasks })
}

/** Hands the reports up as they came, with no model call. */
export function passOn(turn: Turn, hop: Hop): void {
  const summaries = receivedBy(turn.run, hop.agent).map(({ summary }) => summary)
  takeSummary(turn, { summary: summaries.join('\n\n') }, hop)
}

/** A run that gave up keeps what it had on a branch of its own. */
export function keepWork(turn: Turn): void {
  if (turn.run.approval) issue(turn, { kind: 'keep_work' })
}

export const takeKeptWork: Taker<'keep_work'> = ({ run }, { branch, kept, rescued = [] }) => {
  run.branch = branch
  if (kept) run.kept = kept
  for (const { task, change } of rescued) takeNotes(taskByKey(run, task), change)
}

export function reportToChairman(turn: Turn): void {
  const { run } = turn
  if (!run.ending) throw new Error(`Run ${run.id} has no verdict to report`)
  const summary = run.sitreps.find(({ hop }) => hop === LAST_HOP)?.summary ?? ''
  const card = { ...reportCard(run, run.ending, summary), ...proofFacts(run) }
  post(turn, { from: CEO, type: 'report', content: reportText(run, card), payload: card })
  turn.effects.push({ type: 'tidy' })
}

function receiversOf(run: Run, hop: number): string[] {
  return unique(run.sitreps.filter((sitrep) => sitrep.hop === hop).map(({ to }) => to))
}

function receivedBy(run: Run, agent: string): Sitrep[] {
  return run.sitreps.filter(({ to }) => to === agent)
}

function summarise(turn: Turn, hop: Hop): void {
  if (receivedBy(turn.run, hop.agent).length > 1) issue(turn, hop)
  else passOn(turn, hop)
}

function send(turn: Turn, sitrep: Sitrep): void {
  const { run } = turn
  run.sitreps.push(sitrep)
  if (sitrep.hop === LAST_HOP) return
  const { hop, from, to, summary } = sitrep
  const tasks = run.tasks.filter(({ key }) => sitrep.tasks.includes(key))
  post(turn, { from, type: 'sitrep', content: summary, payload: { hop, from, to, ...taskFacts(tasks) } })
}
