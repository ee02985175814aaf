// Turns the difference between two snapshots into output.
import { isDeepStrictEqual } from 'node:util'
import type { ReportCard } from '../../domain/company/messages.ts'
import type { MessageRow, RunRow } from '../../domain/company/rows.ts'
import { hasEnded } from '../../domain/runs/run.ts'
import { withSpending } from '../../domain/shown/figures.ts'
import { caveatOf, showRun, type Surroundings } from '../../domain/shown/run.ts'
import { showTask } from '../../domain/shown/task.ts'
import { oneLine } from '../terminal/clean.ts'
import { print, printJson, type Style } from '../terminal/print.ts'
import { messageText, withOutcome } from '../views/message.ts'
import { decisionHint } from '../views/request.ts'
import { runLine, stateText } from '../views/run.ts'
import type { Snapshot } from './snapshot.ts'

const STYLES: Partial<Record<MessageRow['msg_type'], Style>> = {
  handoff: 'dim',
  sitrep: 'dim',
  alert: 'yellow',
}

export function narrate(now: Snapshot, before: Snapshot | null): void {
  const { run, around } = now
  if (!before) print(`Following run ${run.id}. Ctrl-C stops following, not the run.`, 'dim')
  const ended = hasEnded(run.status)
  for (const message of newMessages(now, before)) {
    const isConfirmation = message.msg_type === 'handoff' && message.payload.step === 'confirm'
    const payload =
      message.msg_type === 'report'
        ? withSpending(message.payload as ReportCard, run, around.calls)
        : message.payload
    const shown = withOutcome({ ...message, payload }, { run, company: null, messages: now.messages })
    if (!isConfirmation) print(messageText(shown, 'brief'), STYLES[message.msg_type])
  }
  for (const task of ended ? [] : now.tasks) {
    const news = taskNews(now, task.id)
    if (news && news !== (before && taskNews(before, task.id)))
      print(`${task.owner} [${oneLine(task.id)}] ${news}: ${oneLine(task.title)}`)
  }
  const [shown, earlier] = [showRun('en', run, around), before && showRun('en', before.run, before.around)]
  const hasMoved = ended || shown.state !== earlier?.state || run.phase !== before?.run.phase
  if (hasMoved) print(runLine(run, around), 'bold')
  // The card or the report above says why a run needs the chairman or has ended.
  if (ended || shown.state === 'needs_you' || !shown.detail || shown.detail === earlier?.detail) return
  const cure =
    shown.state === 'paused'
      ? ` Go on with: echelon ${around.company?.halted ? 'lift' : `resume ${run.id}`}`
      : ''
  print(oneLine(shown.detail, 500) + cure)
}

/** Null for a task that has not begun. */
function taskNews({ run, tasks, around }: Snapshot, id: string): string | null {
  const task = tasks.find((one) => one.id === id)
  if (!task || task.stage === 'pending') return null
  const shown = showTask('en', task, { run, tasks }, around)
  if (shown.state === 'work' && task.auto_fixes > 0)
    return `${stateText(shown)} (auto-fix ${task.auto_fixes})`
  return shown.state === 'waiting' ? `${stateText(shown)} (${oneLine(shown.detail, 200)})` : stateText(shown)
}

export function narrateJson(now: Snapshot, before: Snapshot | null): void {
  for (const message of newMessages(now, before)) printJson({ type: 'message', message })
  for (const task of now.tasks) {
    if (!before?.tasks.some((earlier) => isDeepStrictEqual(earlier, task))) printJson({ type: 'task', task })
  }
  if (hasEnded(now.run.status) || !isDeepStrictEqual(now.run, before?.run))
    printJson({ type: 'run', run: now.run })
}

export function matterCaveat(run: RunRow, matter: MessageRow, around: Surroundings): string {
  return matter.msg_type === 'approval_request' ? caveatOf('en', matter, run, around) : ''
}

/** The commands that settle an open request or question. */
export function matterHint(run: number, matter: MessageRow): string {
  return matter.msg_type === 'approval_request'
    ? decisionHint(run, matter)
    : `Answer with: echelon reply ${run} "your answer"`
}

function newMessages(now: Snapshot, before: Snapshot | null): MessageRow[] {
  const shown = new Set(before?.messages.map(({ id }) => id))
  return now.messages.filter(({ id }) => !shown.has(id))
}
