// Phase 5. Starts each task's next step as soon as it can be taken.
import { isBackgroundBaseline, taskKeyOf } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { acceptHandoff, type Handoff, rejectHandoff, requestHandoff } from '../andon/handoff.ts'
import { workerOr } from '../core/chain.ts'
import { isSettled, issue, openSteps } from '../core/jobs.ts'
import { replacePlan } from '../core/replan.ts'
import { silOfChange } from '../core/sil.ts'
import { dropTask, taskByKey, workStep } from '../core/tasks.ts'
import { peek, post, type Taker, type Turn } from '../core/turn.ts'
import { isUnplanned } from '../requests/revision.ts'
import { carriesChange, giveChange } from '../tasks/carry.ts'
import { strayFiles } from '../tasks/documents.ts'
import { askAboutHeld, insistsOn, takeNotes, untoldLosses } from '../tasks/held.ts'
import { reviewStep, sendBack } from '../tasks/review.ts'
import { moveTask } from '../tasks/stages.ts'

/** A task that can move now. Work that is under way goes before work that has not begun. */
function readyTask(run: Run): Task | undefined {
  const busy = new Set(openSteps(run).map(taskKeyOf))
  const slotFree = run.jobs.filter(({ step }) => step.kind === 'work').length < run.slots
  const lacksBaseline = openSteps(run).some(isBackgroundBaseline)
  const underWay = run.tasks.find(({ key, stage }) => {
    if (busy.has(key)) return false
    return stage === 'work' ? slotFree : stage === 'evaluate' || (stage === 'check' && !lacksBaseline)
  })
  if (underWay || !slotFree || run.tasks.some((task) => carriesChange(run, task))) return underWay
  const merged = new Set(run.tasks.filter(({ stage }) => stage === 'merged').map(({ spec }) => spec.id))
  return run.tasks.find(
    ({ key, stage, spec }) =>
      stage === 'pending' && !busy.has(key) && spec.needs.every((id) => merged.has(id)),
  )
}

export function hasReadyTask(run: Run): boolean {
  return isSettled(run) && readyTask(run) !== undefined
}

export function allMerged(run: Run): boolean {
  return (
    isSettled(run) &&
    !openSteps(run).some(isBackgroundBaseline) &&
    run.tasks.every(({ stage }) => stage === 'merged')
  )
}

export function moveReadyTask(turn: Turn): void {
  const ready = readyTask(peek(turn.run))
  if (!ready) return
  const task = taskByKey(turn.run, ready.key)
  if (task.stage === 'work') task.worker = workerOr(turn.run, task.worker, task.domain, [task.spec])
  if (task.stage === 'pending') {
    moveTask(task, 'started')
    task.base = turn.run.head
    giveChange(turn.run, task)
    requestHandoff(turn, handoffOf(task))
  }
  issue(turn, task.stage === 'work' ? workStep(task) : reviewStep(turn.run, task))
}

function handoffOf({ leader, worker, spec }: Task): Handoff {
  return { from: leader, to: worker, subject: spec.title }
}

/** The worker's summary proves nothing. What counts is the commit that the server made of its worktree. */
export const takeWork: Taker<'work'> = (turn, reply, call, job) => {
  const { run } = turn
  const task = taskByKey(run, call.task)
  if (!reply.accept && isUnplanned(run) && run.replans === 0) return planInstead(turn, task, reply.summary)
  if (!reply.accept) return rejectHandoff(turn, job, handoffOf(task), reply.summary)
  if (task.commit === null) acceptHandoff(turn, handoffOf(task), '')

  // A fix's summary tells only of the fix, so the first one stays.
  if (task.files.length === 0) task.summary = reply.summary
  task.message = reply.commit_message?.trim() || task.message
  task.actions = reply.actions
  // A step of its own, so that the next worker need not wait for it. An error there counts with the worker's.
  const { include, keep } = reply
  issue(turn, { kind: 'commit', task: task.key, include, keep }, { errors: job.errors })
}

/** The likeliest cause is an earlier check that the revision contradicts, which only a new plan can replace. */
function planInstead(turn: Turn, task: Task, reason: string): void {
  post(turn, { from: task.worker, type: 'agent_message', content: (say) => say.revision.needsPlan(reason) })
  turn.run.replans += 1
  dropTask(turn, task)
  replacePlan(turn, task.worker, reason)
}

export const takeCommit: Taker<'commit'> = (turn, { change, checklist }, step) => {
  const { run } = turn
  const task = taskByKey(run, step.task)
  const { commit, files, unresolved, held = [], notes = [] } = change
  const lost = untoldLosses(task, notes)
  takeNotes(task, change)
  Object.assign(task, { commit, files, results: [], launch: null, checklist: checklist ?? null })
  run.sil = Math.max(run.sil, task.actions.length > 0 ? 4 : silOfChange(files))
  const stray = strayFiles(run, task)
  if (unresolved.length > 0) sendBack(turn, task, { cause: 'conflict', files: unresolved })
  else if (held.length > 0 && insistsOn(task, held)) askAboutHeld(turn, task, held)
  else if (held.length > 0) sendBack(turn, task, { cause: 'held', files: held })
  // Not yet a mistake, so it costs no auto-fix.
  else if (lost.length > 0) task.setback = { cause: 'left_out', files: lost }
  else if (files.length === 0) sendBack(turn, task, { cause: 'empty' })
  else if (stray.length > 0) sendBack(turn, task, { cause: 'paths', files: stray })
  else moveTask(task, 'committed')
}
