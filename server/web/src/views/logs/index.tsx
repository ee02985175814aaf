// `#/logs/4` is run 4's logs, `#/logs/4/17` opens its log 17, and `#/logs/mail` has the calls of no run.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { failedCommands, isFault } from '../../../../src/domain/runs/log-reading.ts'
import type { LogRow } from '../../../../src/domain/runs/log.ts'
import { isLive } from '../../../../src/domain/shown/run.ts'
import { loadRuns, runsById } from '../../data/live.ts'
import { logPace, readLogs } from '../../data/logs.ts'
import { usePolling } from '../../data/polling.ts'
import { useReading } from '../../data/reading.ts'
import { route } from '../../router.ts'
import { words } from '../../words.ts'
import { Empty, Frame } from '../parts/frame.tsx'
import { Log } from './log.tsx'
import { t } from './words.ts'
import './logs.css'

/** An ended run gets a new log only when its change is accepted or tried. */
const ENDED_SLOWER = 6

export function Logs(): VNode {
  const [, run, log] = /^(\d{1,15})(?:\/(\d{1,15}))?$/.exec(route.value.argument ?? '') ?? []
  return <LogsOf key={`${run}/${log}`} id={run ? Number(run) : null} wanted={Number(log)} />
}

function LogsOf({ id, wanted }: { id: number | null; wanted: number }): VNode {
  useReading(() => loadRuns(id === null ? [] : [id]), [id])
  const run = runsById.value.get(id ?? 0)
  const mayGrow = id === null || (run !== undefined && isLive(run))
  const { value: logs, hasFailed } = usePolling<LogRow[]>(
    (held) => readLogs(id, held),
    (held) => logPace() * (mayGrow || held?.some(({ outcome }) => outcome === null) ? 1 : ENDED_SLOWER),
    [mayGrow],
  )
  return (
    <Frame
      title={id === null ? t().mail : `${t().title}: ${run?.title || words().run(id)}`}
      summary={t().summary}
      back={id === null ? ['#/org', t().org] : [`#/run/${id}`, words().run(id)]}
    >
      {hasFailed && (
        <p class="fault" role="alert">
          {t().stale}
        </p>
      )}
      {logs?.length === 0 && <Empty title={t().empty} text={t().emptyText} />}
      {logs && logs.length > 0 && <List logs={logs} wanted={wanted} />}
    </Frame>
  )
}

function List({ logs, wanted }: { logs: LogRow[]; wanted: number }): VNode {
  const [onlyFailed, setOnlyFailed] = useState(false)
  const failing = failedCommands(logs).flatMap(({ log, isFixed }) => (isFixed ? [] : log))
  const shown = logs.filter((log) => !onlyFailed || isFault(log)).toReversed()
  return (
    <>
      <label class="logs-filter">
        <input type="checkbox" checked={onlyFailed} onChange={() => setOnlyFailed(!onlyFailed)} />
        {t().onlyFailed}
      </label>
      {shown.length === 0 ? (
        <p class="muted">{t().noneFailed}</p>
      ) : (
        <div class="rows logs">
          {shown.map((log) => (
            <Log
              key={log.id}
              log={log}
              isWanted={log.id === wanted}
              open={log.id === wanted || log.outcome === null || failing.includes(log)}
            />
          ))}
        </div>
      )}
    </>
  )
}
