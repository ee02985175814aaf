import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { billingLines } from '../../../../src/domain/text/billing.ts'
import { isUnknown, sumOf } from '../../../../src/domain/company/cfo.ts'
import { isLive } from '../../../../src/domain/shown/run.ts'
import { company } from '../../data/live.ts'
import { formatNumber, language } from '../../i18n.ts'
import { Choice } from '../parts/choice.tsx'
import { Empty, Frame, Loaded } from '../parts/frame.tsx'
import { useReading } from '../../data/reading.ts'
import { runsMark, titleOf } from '../parts/run-list.tsx'
import { nameOf } from '../../words.ts'
import { Bars } from './bars.tsx'
import { Cfo } from './cfo.tsx'
import { Days } from './days.tsx'
import { type Ledger, readGrownProjects, readLedger, rowsNow, spendersNow } from './ledger.ts'
import { type Measure, sumsBy, sumsByDay } from './sums.ts'
import { Totals } from './totals.tsx'
import { t } from './words.ts'
import './costs.css'

const PERIODS = [7, 30, 90]

export function Costs(): VNode {
  const [period, setPeriod] = useState(30)
  const [measure, setMeasure] = useState<Measure>('tokens')
  const reading = useReading((signal) => readLedger(period, signal), [period, new Date().toDateString()])
  const controls = (
    <div class="costs-controls">
      <Choice
        label={t().period}
        options={PERIODS.map((days) => [days, t().days(days)])}
        value={period}
        onChange={setPeriod}
      />
      <Choice<Measure>
        label={t().measure}
        options={[
          ['tokens', t().tokens],
          ['cost_usd', t().cost],
        ]}
        value={measure}
        onChange={setMeasure}
      />
    </div>
  )
  return (
    <Frame title={t().title} controls={controls}>
      {billingLines(language.value, company.value?.billing ?? []).map((line) => (
        <p key={line} class="v-facts">
          {line}
        </p>
      ))}
      <Loaded reading={reading}>{(ledger) => <Charts ledger={ledger} measure={measure} />}</Loaded>
    </Frame>
  )
}

function Charts({ ledger, measure }: { ledger: Ledger; measure: Measure }): VNode {
  const rows = rowsNow(ledger)
  const spenders = spendersNow(ledger, rows)
  const grown = useReading(readGrownProjects, [runsMark()]).value ?? []
  const reported = [...spenders.values()].filter(
    (run) => !isLive(run) && run.tokens > 0 && grown.includes(run.project_id ?? 0),
  )
  if (rows.length === 0) return <Empty title={t().empty} text={t().emptyText} order />
  const total = sumOf(rows)
  const runLabel = (id: number | null): VNode | string =>
    id === null ? (
      <a href="#/mail">{t().noRun}</a>
    ) : (
      <a href={`#/run/${id}`}>
        <span class="muted num">#{id}</span> {titleOf({ title: spenders.get(id)?.title ?? '' })}
      </a>
    )
  return (
    <>
      <div class="panel v-stack">
        <Totals total={total} third={[t().calls, formatNumber(total.calls)]} />
        {total.unpriced > 0 && (
          <p class="v-facts">
            {isUnknown(total) ? t().noPrices : t().unpriced(formatNumber(total.unpriced))}
          </p>
        )}
        {Boolean(total.estimated) && <p class="v-facts">{t().estimated}</p>}
      </div>
      <Cfo runs={reported.toReversed()} />
      <Days days={sumsByDay(rows, ledger.days)} measure={measure} />
      <div class="costs-pair">
        <Bars
          title={t().byAgent}
          sums={sumsBy(rows, (row) => row.agent_id, measure)}
          measure={measure}
          label={nameOf}
        />
        <Bars
          title={t().byRun}
          sums={sumsBy(rows, (row) => row.run_id, measure)}
          measure={measure}
          label={runLabel}
        />
      </div>
    </>
  )
}
