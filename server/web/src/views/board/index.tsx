import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { RunRow } from '../../../../src/domain/rows.ts'
import type { Stage } from '../../../../src/domain/task.ts'
import { isOpen, runs, tasks } from '../../data/live.ts'
import { Empty, Frame } from '../parts/frame.tsx'
import { titleOf } from '../parts/run-list.tsx'
import { words } from '../../words.ts'
import { TaskCard } from './task-card.tsx'
import { t } from './words.ts'
import './board.css'

const TONES: Record<Stage, string> = {
  pending: 'neutral',
  work: 'accent',
  check: 'info',
  evaluate: 'info',
  merge: 'info',
  merged: 'ok',
}

export default function Board(): VNode {
  const [choice, setChoice] = useState('')
  const planned = runs.value.filter((run) => tasks.value.some((task) => task.run_id === run.id))
  const open = planned.filter(isOpen)
  const chosen = planned.filter(({ id }) => String(id) === choice)
  // With nothing under way, the last run says more than an empty board.
  const shown = [chosen, open].find((some) => some.length > 0) ?? planned.slice(0, 1)
  const cards = shown.flatMap((run) =>
    tasks.value.filter(({ run_id }) => run_id === run.id).map((task) => ({ run, task })),
  )

  if (cards.length === 0) {
    return (
      <Frame title={t().title}>
        <Empty title={t().empty} text={t().emptyText} order />
      </Frame>
    )
  }
  const option = (run: RunRow): VNode => (
    <option key={run.id} value={run.id}>
      #{run.id} {titleOf(run)}
    </option>
  )
  const picker = (
    <select
      class="field"
      aria-label={t().run}
      value={chosen[0]?.id ?? (open.length > 0 ? '' : shown[0]?.id)}
      onChange={(event) => setChoice(event.currentTarget.value)}
    >
      {open.length > 0 && <option value="">{t().open}</option>}
      {planned.map(option)}
    </select>
  )
  const merged = cards.filter(({ task }) => task.stage === 'merged').length
  return (
    <Frame title={t().title} summary={t().summary(merged, cards.length)} controls={picker}>
      <div class="board">
        {(Object.keys(TONES) as Stage[]).map((stage) => {
          const here = cards.filter(({ task }) => task.stage === stage)
          return (
            <section key={stage} class="board-stage" data-stage={stage} aria-label={words().stage[stage]}>
              <h2 data-tone={TONES[stage]}>
                {words().stage[stage]} <span class="num muted">{here.length}</span>
              </h2>
              {here.length > 0 && (
                <ul class="v-stack">
                  {here.map(({ run, task }) => (
                    <TaskCard key={`${run.id}/${task.id}`} run={run} task={task} />
                  ))}
                </ul>
              )}
            </section>
          )
        })}
      </div>
    </Frame>
  )
}
