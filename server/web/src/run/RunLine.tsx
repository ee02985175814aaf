import type { VNode } from 'preact'
import type { RunRow, TaskRow } from '../../../src/domain/company/rows.ts'
import { hasOwnSteps, onlyAnswers } from '../../../src/domain/runs/routes.ts'
import { spentBy } from '../../../src/domain/shown/figures.ts'
import { isLive, underWay } from '../../../src/domain/shown/run.ts'
import { isMoving } from '../../../src/domain/shown/task.ts'
import { startReply } from '../data/draft.ts'
import { runningCalls, tasksByRun } from '../data/live.ts'
import { around, costOf, shownRun, shownTask, workerOf, workText } from '../data/shown.ts'
import { formatTokens } from '../i18n.ts'
import { Fold } from '../ui/Fold.tsx'
import { Icon } from '../ui/Icon.tsx'
import { StateChip } from '../ui/StateChip.tsx'
import { nameOf, PHASES, routeLabel, words } from '../words.ts'
import { Chain } from './Chain.tsx'
import { Controls } from './Controls.tsx'
import { RunWatch } from './Failures.tsx'

/** How many tasks show while the line is closed. More would push the conversation off a phone's screen. */
const LIVE_TASKS = 4

/** A run as one live line, which opens to show all that happened. */
export function RunLine({ run }: { run: RunRow }): VNode {
  const tasks = tasksByRun.value.get(run.id) ?? []
  const merged = tasks.filter(({ stage }) => stage === 'merged').length
  const shown = shownRun(run)
  const spent = spentBy(run, runningCalls.value)
  // An answer, the Council and the PM build nothing, so they pass through no phases.
  const builds = !hasOwnSteps(run.route) && !onlyAnswers(run.route)
  const route = routeLabel(run.route)
  const summary = (
    <span class="run-line-face">
      <span class="run-line-title">
        <b>{run.title || words().run(run.id)}</b>
        <StateChip shown={shown} />
      </span>
      {isLive(run) && shown.detail && <span class="run-line-why">{shown.detail}</span>}
      {builds && isLive(run) && <Phases run={run} />}
      <span class="run-line-figures num">
        {route && <span>{route}</span>}
        {builds && <span>SIL {run.sil}</span>}
        {tasks.length > 0 && (
          <span>
            {words().tasks} {merged}/{tasks.length}
          </span>
        )}
        <span>
          {words().tokens} {formatTokens(spent.tokens)} / {formatTokens(spent.budget)}
        </span>
        {spent.cost_usd !== null && <span>{costOf(spent)}</span>}
      </span>
    </span>
  )
  const controls = (
    <Controls run={run}>
      <button class="button small" onClick={() => startReply(run)}>
        <Icon name="reply" />
        {words().reply}
      </button>
    </Controls>
  )
  return (
    <article class="run-line" data-tone={shown.tone} aria-label={words().run(run.id)}>
      <span class="run-line-edge" aria-hidden="true">
        {String(run.id).padStart(2, '0')}
      </span>
      <div>
        <Fold summary={summary}>
          {tasks.length > 0 && (
            <ul class="run-line-tasks">
              {tasks.map((task) => (
                <Task key={task.id} run={run} task={task} />
              ))}
            </ul>
          )}
          <Chain run={run.id} />
          {!isLive(run) && controls}
        </Fold>
        {/* Above what changes by the second, so that a button stays where it is. */}
        {isLive(run) && controls}
        <Now run={run} tasks={tasks} />
        {isLive(run) && <RunWatch run={run} />}
      </div>
    </article>
  )
}

/** What runs, whatever the run's state, and then the tasks that have begun and stand still. */
function Now({ run, tasks }: { run: RunRow; tasks: TaskRow[] }): VNode {
  const begun = isLive(run) ? tasks.filter(({ stage }) => stage !== 'pending' && stage !== 'merged') : []
  const moving = begun.filter((task) => isMoving(shownTask(run, task)))
  const listed = [...moving, ...begun.filter((task) => !moving.includes(task))].slice(0, LIVE_TASKS)
  const others = underWay(run, around.value).filter((work) => !moving.some(({ id }) => id === work.task))
  return (
    <>
      <ul class="run-line-tasks run-line-work">
        {others.map((work) => (
          <li key={work.key} data-tone="accent">
            <i class="lamp lit" />
            <span>{workerOf(work)}</span>
            <span class="muted">{workText(work)}</span>
            {work.command && <small class="muted">{work.command}</small>}
          </li>
        ))}
      </ul>
      <ul class="run-line-tasks run-line-live">
        {listed.map((task) => (
          <Task key={task.id} run={run} task={task} />
        ))}
      </ul>
    </>
  )
}

function Phases({ run }: { run: RunRow }): VNode {
  const now = PHASES.indexOf(run.phase)
  return (
    <span class="phases" role="img" aria-label={`${words().phase[run.phase]} (${now + 1}/${PHASES.length})`}>
      {PHASES.map((phase, index) => (
        <span key={phase} data-when={index < now ? 'past' : index === now ? 'now' : 'ahead'}>
          {words().phase[phase]}
        </span>
      ))}
    </span>
  )
}

function Task({ run, task }: { run: RunRow; task: TaskRow }): VNode {
  const call = runningCalls.value.find(({ run_id, task_id }) => run_id === run.id && task_id === task.id)
  const shown = shownTask(run, task)
  return (
    <li data-tone={shown.tone}>
      <i class={isMoving(shown) ? 'lamp lit' : 'lamp'} />
      <span>{task.title}</span>
      <StateChip shown={shown} />
      <small class="muted" data-whole={!call}>
        {[nameOf(call?.agent_id ?? task.owner), shown.detail || call?.activity].filter(Boolean).join(' · ')}
      </small>
    </li>
  )
}
