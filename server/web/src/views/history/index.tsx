import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { LONGEST_SEARCH, termsOf } from '../../../../src/domain/company/search.ts'
import type { Status } from '../../../../src/domain/runs/run.ts'
import { LIVE_STATUSES } from '../../../../src/domain/shown/run.ts'
import { Choice } from '../parts/choice.tsx'
import { Empty, Frame, Loaded, More } from '../parts/frame.tsx'
import { draftOf } from '../../data/draft.ts'
import { useReading } from '../../data/reading.ts'
import { RunList, runsMark } from '../parts/run-list.tsx'
import { marked } from './marks.tsx'
import { MessageList } from './message-list.tsx'
import { findMessages, findRuns, listRuns } from './search.ts'
import { t } from './words.ts'
import './history.css'

const PAGE = 20
const TYPING_MS = 200

const FILTERS = {
  all: null,
  open: LIVE_STATUSES,
  delivered: ['done', 'unverified'],
  stopped: ['failed', 'cancelled'],
} satisfies Record<string, Status[] | null>
type Filter = keyof typeof FILTERS

// Kept outside the view, so that going back from a run finds the same search.
const typed = draftOf('history.search', '')
const filter = signal<Filter>('all')

export function History(): VNode {
  const text = typed.value.trim()
  const [query, setQuery] = useState(text)
  useEffect(() => {
    const timer = setTimeout(() => setQuery(text), TYPING_MS)
    return () => clearTimeout(timer)
  }, [text])
  return (
    <Frame title={t().title}>
      <div class="history-controls" role="search">
        <input
          class="field"
          type="search"
          maxLength={LONGEST_SEARCH}
          aria-label={t().search}
          placeholder={t().search}
          value={typed.value}
          onInput={(event) => (typed.value = event.currentTarget.value)}
        />
        {!query && (
          <Choice
            label={t().status}
            options={Object.entries(t().filters) as [Filter, string][]}
            value={filter.value}
            onChange={(next) => (filter.value = next)}
          />
        )}
      </div>
      <Results query={query} statuses={query ? null : FILTERS[filter.value]} />
    </Frame>
  )
}

function Results({ query, statuses }: { query: string; statuses: Status[] | null }): VNode {
  const first = { query, statuses, runs: PAGE, messages: PAGE }
  const [grown, grow] = useState(first)
  const limits = grown.query === query && grown.statuses === statuses ? grown : first
  const reading = useReading(
    async (abort) => {
      const terms = termsOf(query)
      // One row beyond the limit tells whether there are more.
      const [runs, messages] = await Promise.all([
        terms.length > 0
          ? findRuns(terms, limits.runs + 1, abort)
          : listRuns(statuses, limits.runs + 1, abort),
        terms.length > 0 ? findMessages(terms, limits.messages + 1, abort) : [],
      ])
      return {
        terms,
        runs: runs.slice(0, limits.runs),
        messages: messages.slice(0, limits.messages),
        more: { runs: runs.length > limits.runs, messages: messages.length > limits.messages },
      }
    },
    [query, statuses, limits.runs, limits.messages, runsMark()],
  )

  return (
    <Loaded reading={reading}>
      {({ terms, runs, messages, more }) => (
        <>
          <p class="sr-only" role="status">
            {t().found(runs.length + messages.length, more.runs || more.messages)}
          </p>
          {runs.length + messages.length === 0 &&
            (terms.length > 0 || statuses ? (
              <Empty title={t().none} text={statuses ? t().noneFiltered : t().noneText} />
            ) : (
              <Empty title={t().empty} text={t().emptyText} order />
            ))}
          <div class="history-results">
            {runs.length > 0 && (
              <section class="v-stack" aria-label={t().runs}>
                <h2 class={terms.length > 0 ? undefined : 'sr-only'}>{t().runs}</h2>
                <RunList rows={runs} mark={(title) => marked(title, terms)} />
                {more.runs && <More onClick={() => grow({ ...limits, runs: limits.runs + PAGE })} />}
              </section>
            )}
            {messages.length > 0 && (
              <section class="v-stack" aria-label={t().messages}>
                <h2>{t().messages}</h2>
                <MessageList rows={messages} terms={terms} />
                {more.messages && (
                  <More onClick={() => grow({ ...limits, messages: limits.messages + PAGE })} />
                )}
              </section>
            )}
          </div>
        </>
      )}
    </Loaded>
  )
}
