import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { RunRow, TaskRow } from '../../../../src/domain/company/rows.ts'
import { isLive } from '../../../../src/domain/shown/run.ts'
import type { TaskState } from '../../../../src/domain/shown/task.ts'
import type { Shown } from '../../../../src/domain/shown/words.ts'
import { kanbanRuns, loadKanban } from '../../data/kanban.ts'
import { runs, tasks } from '../../data/live.ts'
import { Empty, Frame, Loaded } from '../parts/frame.tsx'
import { useReading } from '../../data/reading.ts'
import { RunList, titleOf } from '../parts/run-list.tsx'
import { named, shownTask } from '../../data/shown.ts'
import { Kanban } from './kanban.tsx'
import { TaskCard } from './task-card.tsx'
import { t } from './words.ts'
import './board.css'

/** A task that stands still is in the first or the last, whatever its stage. */
const COLUMNS = ['waiting', 'work', 'check', 'evaluate', 'merge', 'merged', 'stopped'] as const

function columnOf({ state }: Shown<TaskState>): (typeof COLUMNS)[number] {
  return state === 'not_started' ? 'stopped' : (COLUMNS.find((column) => column === state) ?? 'waiting')
}

const kanbanChoice = ({ id }: { id: string }): string => `kanban-${id}`

export function Board(): VNode {
  const [choice, setChoice] = useState('')
  const reading = useReading(loadKanban, [])
  const planned = runs.value.filter((run) => tasks.value.some((task) => task.run_id === run.id))
  const chosen = {
    runs: planned.filter(({ id }) => String(id) === choice),
    boards: kanbanRuns.value.filter((board) => kanbanChoice(board) === choice),
  }
  const open = {
    runs: planned.filter(isLive),
    boards: kanbanRuns.value.filter(({ closed_at }) => !closed_at),
  }
  // With nothing under way, the last run says more than an empty board.
  const last = { runs: planned.slice(0, 1), boards: kanbanRuns.value.slice(0, planned.length > 0 ? 0 : 1) }
  const hasAny = (some: typeof open): boolean => some.runs.length + some.boards.length > 0
  const shown = [chosen, open, last].find(hasAny)

  if (!shown) {
    return (
      <Frame title={t().title}>
        <Loaded reading={reading}>{() => <Empty title={t().empty} text={t().emptyText} order />}</Loaded>
      </Frame>
    )
  }
  const cards = shown.runs.flatMap((run) =>
    tasks.value.filter(({ run_id }) => run_id === run.id).map((task) => ({ run, task })),
  )
  const picker = (
    <select
      class="field"
      aria-label={t().run}
      value={shown === open ? '' : (shown.runs[0]?.id ?? shown.boards.map(kanbanChoice)[0])}
      onChange={(event) => setChoice(event.currentTarget.value)}
    >
      {hasAny(open) && <option value="">{t().open}</option>}
      {planned.map((run) => (
        <option key={run.id} value={run.id}>
          #{run.id} {titleOf(run)}
        </option>
      ))}
      {kanbanRuns.value.map((board) => (
        <option key={kanbanChoice(board)} value={kanbanChoice(board)}>
          {t().kanban} {board.id}: {board.title}
        </option>
      ))}
    </select>
  )
  const merged = cards.filter(({ task }) => task.stage === 'merged').length
  const summary = cards.length > 0 ? t().summary(merged, cards.length) : undefined
  return (
    <Frame title={t().title} summary={summary} controls={picker}>
      {cards.length > 0 && <RunList rows={shown.runs} />}
      {cards.length > 0 && <Tasks cards={cards} />}
      {shown.boards.map((board) => (
        <Kanban key={board.id} run={board} />
      ))}
    </Frame>
  )
}

function Tasks({ cards }: { cards: { run: RunRow; task: TaskRow }[] }): VNode {
  const byColumn = Map.groupBy(cards, ({ run, task }) => columnOf(shownTask(run, task)))
  // Only a run that has ended has stopped tasks, and then none of its tasks waits.
  const unused = !byColumn.has('stopped') ? 'stopped' : !byColumn.has('waiting') && 'waiting'
  return (
    <div class="board">
      {COLUMNS.filter((column) => column !== unused).map((column) => {
        const [here, { label, tone }] = [byColumn.get(column) ?? [], named(column)]
        return (
          <section key={column} class="board-stage" data-stage={column} aria-label={label}>
            <h2 data-tone={tone}>
              {label} <span class="num muted">{here.length}</span>
            </h2>
            {here.length > 0 && (
              <ul class="v-stack">
                {here.map(({ run, task }) => (
                  <TaskCard key={`${run.id}/${task.id}`} run={run} task={task} column={column} />
                ))}
              </ul>
            )}
          </section>
        )
      })}
    </div>
  )
}
