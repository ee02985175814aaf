// What a task's proof leads to. A changed test is the chairman's to judge, and a change that nothing tests is the worker's to mend.
import { CEO, CHAIRMAN } from '../../domain/agents/agent.ts'
import type { TestsCard } from '../../domain/company/messages.ts'
import type { FilePatch } from '../../domain/runs/check.ts'
import type { Step } from '../../domain/runs/job.ts'
import { failuresFor, type TaskProof } from '../../domain/runs/proof.ts'
import type { Andon } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { choicesText } from '../../domain/text/choices.ts'
import { unique } from '../../domain/unique.ts'
import { raiseBudget } from '../core/budget.ts'
import type { EventOf } from '../core/events.ts'
import { taskByKey, taskOfStep } from '../core/tasks.ts'
import { askChairman, nextId, type Taker, type Turn } from '../core/turn.ts'
import { inBoth, type Wording } from '../phrases/language.ts'
import { trialText } from '../phrases/proof.ts'
import { sendBack } from '../tasks/review.ts'
import { launchTask } from './launch.ts'

export const takeProof: Taker<'prove'> = (turn, { proof, patches }, step) => {
  const task = taskByKey(turn.run, step.task)
  const changedEarlier = task.landed ? (task.proof?.changed ?? []) : []
  task.proof = { ...proof, changed: unique([...changedEarlier, ...proof.changed]) }
  if (failuresFor('chairman', proof).length === 0) goOn(turn, task, task.proof)
  else if (proof.questioned.every(({ id }) => task.declined.includes(id))) refuse(turn, task, proof)
  else askAboutTests(turn, task, step, proof, patches)
}

/** The worker gets one more try. After that the task goes on, and the run cannot end as done. */
function goOn(turn: Turn, task: Task, proof: TaskProof): void {
  const trials = failuresFor('worker', proof)
  if (trials.length === 0 || task.wasUnproved) return proved(turn, task)
  task.wasUnproved = true
  sendBack(turn, task, { cause: 'proof', trials, files: [] })
}

function proved(turn: Turn, task: Task): void {
  const { run } = turn
  if (run.bugfix && run.approval?.proof?.regression?.task === task.spec.id)
    run.bugfix.seenFailing = task.proof?.trials.seen_failing.verdict === 'seen_failing'
  launchTask(turn, task)
}

function refuse(turn: Turn, task: Task, proof: TaskProof): void {
  const files = proof.questioned.map(({ path }) => path)
  sendBack(turn, task, { cause: 'proof', trials: failuresFor('chairman', proof), files })
}

/** No agent may allow such a change, so this andon passes over the superiors. */
function askAboutTests(turn: Turn, task: Task, step: Step, proof: TaskProof, files: FilePatch[]): void {
  const trials = failuresFor('chairman', proof)
  const details = inBoth((say) => trials.map((trial) => trialText(say, trial)).join('\n'))
  const output = trials[0]?.output ?? ''
  const card: TestsCard = { kind: 'tests', task: task.spec.id, details, output, files }
  const content: Wording = (say) =>
    [
      say.andon.tests(task.spec.title),
      details[say.language],
      ...files.map(({ path, patch }) => patch.trimEnd() || path),
      choicesText(say.language, card),
    ].join('\n\n')
  turn.run.andons.push({
    id: nextId(turn.run),
    cause: 'tests',
    detail: details,
    step,
    judge: CHAIRMAN,
    opinions: [],
    request: askChairman(turn, CEO, card, content),
  })
}

/** Approving keeps the change. Otherwise the worker must undo it, or do as the note says. */
export function decideTests(turn: Turn, andon: Andon, { verdict, budget }: EventOf<'decided'>): void {
  const { run } = turn
  run.andons = run.andons.filter(({ id }) => id !== andon.id)
  if (budget !== null) raiseBudget(run, budget)
  const task = taskOfStep(run, andon.step)
  if (!task?.proof) return
  const { proof } = task
  const ids = proof.questioned.map(({ id }) => id)
  if (verdict !== 'approve') {
    task.declined.push(...ids)
    return refuse(turn, task, proof)
  }
  task.approved.push(...ids)
  proof.changed = unique([...proof.changed, ...proof.questioned.map(({ path }) => path)])
  proof.questioned = []
  for (const trial of failuresFor('chairman', proof)) trial.verdict = 'allowed'
  goOn(turn, task, proof)
}
