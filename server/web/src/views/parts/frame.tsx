// What the views have in common: a heading, and what they say when there is nothing to show.
import type { ComponentChildren, VNode } from 'preact'
import { dictionary } from '../../i18n.ts'
import { Icon } from '../../ui/Icon.tsx'
import type { Reading } from '../../data/reading.ts'
import { words } from '../../words.ts'
import './parts.css'

const t = dictionary({
  en: {
    failed: 'This could not be loaded',
    advice: 'Check your connection and that Echelon is running.',
    order: 'Give an order',
    more: 'Show more',
  },
  ko: {
    failed: '불러오지 못했습니다',
    advice: '네트워크 연결과 Echelon 실행 여부를 확인하세요.',
    order: '지시하러 가기',
    more: '더 보기',
  },
})

interface FrameProps {
  title: string
  summary?: string
  /** The address and name of the view above this one. */
  back?: [string, string]
  controls?: ComponentChildren
  children: ComponentChildren
}

export function Frame({ title, summary, back, controls, children }: FrameProps): VNode {
  return (
    <div class="v-frame">
      {back && (
        <a class="v-back" href={back[0]}>
          <Icon name="next" />
          {back[1]}
        </a>
      )}
      <div class="v-head">
        <div>
          <h1>{title}</h1>
          {summary && <p class="muted">{summary}</p>}
        </div>
        {controls}
      </div>
      {children}
    </div>
  )
}

export function Empty({ title, text, order }: { title: string; text: string; order?: boolean }): VNode {
  return (
    <div class="v-empty">
      <strong>{title}</strong>
      <p class="muted">{text}</p>
      {order && (
        <a class="button primary" href="#/">
          {t().order}
        </a>
      )}
    </div>
  )
}

export function Loaded<Value>(props: {
  reading: Reading<Value>
  children: (value: Value) => ComponentChildren
}): VNode {
  const { value, problem, retry } = props.reading
  if (problem !== null) {
    return (
      <div class="v-empty" data-tone="danger" role="alert">
        <strong>{t().failed}</strong>
        <p>{t().advice}</p>
        <code class="muted">{problem.slice(0, 200)}</code>
        <button class="button" onClick={retry}>
          {words().retry}
        </button>
      </div>
    )
  }
  if (value === undefined)
    return (
      <p class="v-empty muted" role="status">
        {words().loading}
      </p>
    )
  return <>{props.children(value)}</>
}

export function More({ onClick }: { onClick: () => void }): VNode {
  return (
    <button class="button quiet v-more" onClick={onClick}>
      {t().more}
    </button>
  )
}
