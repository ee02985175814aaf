// Starts a change's `run` command, and opens it in a tab that cannot reach this one.
import type { VNode } from 'preact'
import type { ChangeRow } from '../../../src/domain/projects/change.ts'
import type { PreviewRow } from '../../../src/domain/projects/preview.ts'
import { phoneAdvice, stopText } from '../../../src/domain/text/preview.ts'
import { link } from '../data/sync.ts'
import { dictionary, formatTime, language } from '../i18n.ts'
import { Icon } from '../ui/Icon.tsx'
import { useSending } from '../ui/sending.tsx'
import { inOrderOfUse, isOnHost, usePreview } from './preview.ts'
import './try-it.css'

const t = dictionary({
  en: {
    start: 'Try it',
    open: 'Open it',
    stop: 'Stop it',
    logs: 'Logs',
    starting: 'Setting it up and starting it…',
    running: (time: string) => `It runs until ${time}, or until it is left unused.`,
    way: { public: 'Open through your proxy', lan: 'Open on your network', local: 'Open on its computer' },
  },
  ko: {
    start: '써 보기',
    open: '열기',
    stop: '중지',
    logs: '로그',
    starting: '준비하고 시작하는 중…',
    running: (time) => `${time}까지 실행되며, 사용하지 않으면 먼저 중지됩니다.`,
    way: { public: '프록시로 열기', lan: '같은 네트워크에서 열기', local: '실행 중인 컴퓨터에서 열기' },
  },
})

export function TryIt({ change }: { change: ChangeRow }): VNode | null {
  const { busy, fault, submit } = useSending()
  const { row, isStarting } = usePreview(change)
  if (change.state === 'discarded' || change.state === 'undone') return null
  const ask = (content: string): void => void submit({ msg_type: 'control', content, run_id: change.run_id })
  const running = row?.state === 'running' ? row : null
  const status = isStarting
    ? t().starting
    : row && (running ? t().running(formatTime(running.ends_at ?? '')) : stopText(language.value, row))
  return (
    <div class="try-it">
      {running && <Links preview={running} />}
      {running || isStarting ? (
        <button class="button quiet" disabled={busy} onClick={() => ask('stop_try')}>
          {t().stop}
        </button>
      ) : (
        <button class="button" disabled={busy || link.value === 'no_host'} onClick={() => ask('try')}>
          <Icon name="play" />
          {t().start}
        </button>
      )}
      <p class="muted" role="status">
        {status}
        {status && ' '}
        {status && <a href={`#/logs/${change.latest_run_id}`}>{t().logs}</a>}
      </p>
      {running && <ProxyAdvice preview={running} />}
      {fault}
    </div>
  )
}

/** From an HTTPS page with no proxy for previews, the best link may not work here, so it says where it does. */
function Links({ preview }: { preview: PreviewRow }): VNode {
  const [best, ...others] = inOrderOfUse(preview.links)
  const isSure = isOnHost() || location.protocol === 'http:' || best?.way === 'public'
  const other = others.find(({ way }) => way !== best?.way && way !== 'local')
  return (
    <>
      {best && (
        <a class="button primary" href={best.url} target="_blank" rel="noopener noreferrer">
          {isSure ? t().open : t().way[best.way]}
        </a>
      )}
      {other && (
        <a class="button quiet" href={other.url} target="_blank" rel="noopener noreferrer">
          {t().way[other.way]}
        </a>
      )}
    </>
  )
}

function ProxyAdvice({ preview: { links } }: { preview: PreviewRow }): VNode | null {
  if (location.protocol !== 'https:' || isOnHost() || links.some(({ way }) => way === 'public')) return null
  return (
    <p class="callout" data-tone="info">
      {phoneAdvice(language.value, links)}
    </p>
  )
}
