import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { pendingChanges } from '../data/live.ts'
import { startSync } from '../data/sync.ts'
import { waiting } from '../data/waiting.ts'
import { dictionary, language } from '../i18n.ts'
import { route } from '../router.ts'
import { Boundary } from '../ui/Boundary.tsx'
import { Broken } from '../ui/Broken.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Announcer } from './Announcer.tsx'
import { LinkLamp, Notices } from './Notices.tsx'
import { ROUTES } from './routes.ts'
import { Scram } from './Scram.tsx'
import { Settings } from './Settings.tsx'
import { Stats } from './Stats.tsx'

const t = dictionary({
  en: { views: 'Views', skip: 'Skip to the order box', waiting: 'waiting' },
  ko: { views: '화면', skip: '지시 입력란으로 건너뛰기', waiting: '건 대기' },
})

export function Shell(): VNode {
  const name = Object.hasOwn(ROUTES, route.value.name) ? route.value.name : 'chat'
  const current = ROUTES[name]
  const section = current?.under ?? name
  const count = waiting.value.length
  const badges: Record<string, number> = { chat: count, changes: pendingChanges.value.length }
  const title = [ROUTES[section]?.tab?.[language.value], 'Echelon'].filter(Boolean).join(' · ')
  useEffect(startSync, [])
  useEffect(() => void (document.title = count > 0 ? `(${count}) ${title}` : title), [count, title])

  return (
    <div class="shell">
      <header class="top console">
        {name === 'chat' && (
          <button class="button primary skip" onClick={() => document.getElementById('order')?.focus()}>
            {t().skip}
          </button>
        )}
        <div class="brand">
          <Icon name="mark" />
          <b>Echelon</b>
          <LinkLamp />
        </div>
        <Stats />
        <div class="top-buttons">
          <Settings />
          <Scram />
        </div>
      </header>
      <nav class="tabs" aria-label={t().views}>
        {Object.entries(ROUTES).map(
          ([to, { tab }]) =>
            tab && (
              <a key={to} href={`#/${to}`} aria-current={to === section ? 'page' : undefined}>
                <Icon name={tab.icon} />
                {tab[language.value]}
                {Boolean(badges[to]) && (
                  <span class="badge">
                    {badges[to]}
                    <span class="sr-only"> {t().waiting}</span>
                  </span>
                )}
              </a>
            ),
        )}
      </nav>
      <main>
        <Notices />
        <div class="outlet" key={`${name}/${route.value.argument ?? ''}`}>
          <Boundary fallback={<Broken />}>{current && <current.View />}</Boundary>
        </div>
        <Announcer />
      </main>
    </div>
  )
}
