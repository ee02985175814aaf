import type { VNode } from 'preact'
import { dictionary } from '../i18n.ts'

const t = dictionary({
  en: { broken: 'This view could not be opened.', reload: 'Reload' },
  ko: { broken: '이 화면을 열지 못했습니다.', reload: '새로 고침' },
})

/** Trying again would not do: a browser remembers a script that failed, and an upgrade renames the scripts. */
export function Broken(): VNode {
  return (
    <div class="broken">
      <p>{t().broken}</p>
      <button class="button" onClick={() => location.reload()}>
        {t().reload}
      </button>
    </div>
  )
}
