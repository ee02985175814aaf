import type { CallRow, RunRow, TaskRow } from '../../domain/company/rows.ts'
import { onlyAnswers } from '../../domain/runs/routes.ts'
import { costText, spentBy, spentOnTask, sumOfCall } from '../../domain/shown/figures.ts'
import { isLive, showRun, type Surroundings, underWay } from '../../domain/shown/run.ts'
import { showTask } from '../../domain/shown/task.ts'
import { type Shown, stepName } from '../../domain/shown/words.ts'
import { figure } from '../../domain/text/numbers.ts'
import { oneLine } from '../terminal/clean.ts'
import { table } from '../terminal/layout.ts'
import { dollars, duration, facts } from './figures.ts'

export const stateText = ({ label }: Shown): string => label.toLowerCase()

/** A run's state, on one line. */
export function runLine(run: RunRow, around: Surroundings): string {
  const spent = spentBy(run, around.calls)
  return facts(
    `Run ${run.id}`,
    stateText(showRun('en', run, around)),
    ...progressOf(run),
    `${against(spent.tokens, spent.budget)} tokens`,
    spent.cost_usd === null ? null : costText('en', spent, dollars),
  )
}

/** For the line that is redrawn: it adds what is under way, which explains a long wait such as an install. */
export function liveLine(run: RunRow, around: Surroundings): string {
  return facts(runLine(run, around), underWayLines(run, around)[0] ?? null)
}

/** For `--json`: what the rows come to. */
export function shownJson(run: RunRow, around: Surroundings): object {
  return { run_id: run.id, ...showRun('en', run, around), spent: spentBy(run, around.calls) }
}

/** An answer has no phases, and builds nothing that could be 100% done. */
function progressOf(run: RunRow): [phase: string, done: string, sil: string] {
  return onlyAnswers(run.route)
    ? ['', '', '']
    : [isLive(run) ? run.phase : '', `${run.progress}%`, `SIL ${run.sil}`]
}

export function runsTable(runs: RunRow[], around: Surroundings): string {
  return table([
    ['RUN', 'STATUS', 'PHASE', 'DONE', 'SIL', 'TOKENS', 'TITLE'],
    ...runs.map((run) => {
      const [phase, done, sil] = progressOf(run)
      const { tokens, budget } = spentBy(run, around.calls)
      const state = stateText(showRun('en', run, around))
      return [run.id, state, phase, done, sil && run.sil, against(tokens, budget), oneLine(run.title, 60)]
    }),
  ])
}

export function underWayLines(run: RunRow, around: Surroundings): string[] {
  return underWay(run, around).map(({ agent = 'echelon', task, kind, command, call }) =>
    oneLine(
      facts(
        `${agent}${task ? ` [${task}]` : ''}: ${stepName('en', kind)}`,
        command ?? call?.activity ?? null,
      ),
      200,
    ),
  )
}

export function tasksTable(run: RunRow, tasks: TaskRow[], around: Surroundings): string {
  return table([
    ['TASK', 'STATE', 'OWNER', 'TOKENS', 'FIXES', 'TITLE'],
    ...tasks.map((task) => {
      const shown = showTask('en', task, { run, tasks }, around)
      const { tokens, counted, budget } = spentOnTask(task, around.calls)
      const earlier = tokens > counted ? `, and ${figure(tokens - counted)} before its retry` : ''
      const title = shown.detail ? `${task.title} (${shown.detail})` : task.title
      return [
        task.id,
        stateText(shown),
        task.owner,
        against(counted, budget) + earlier,
        task.auto_fixes,
        oneLine(title, 400),
      ]
    }),
  ])
}

export function callsTable(calls: CallRow[]): string {
  return table([
    ['AGENT', 'KIND', 'TASK', 'MODEL', 'OUTCOME', 'TIME', 'TOKENS', 'COST'],
    ...calls.map((call) => [
      call.agent_id,
      call.kind,
      call.task_id ?? '',
      call.model ?? call.adapter,
      call.outcome ?? 'running',
      call.ended_at ? duration((Date.parse(call.ended_at) - Date.parse(call.started_at)) / 1000) : '',
      figure(call.tokens),
      call.cost_usd === null ? '' : costText('en', sumOfCall(call), dollars),
    ]),
  ])
}

function against(tokens: number, budget: number): string {
  return budget > 0 ? `${figure(tokens)} of ${figure(budget)}` : figure(tokens)
}
