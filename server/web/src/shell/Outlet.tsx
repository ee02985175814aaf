import type { ComponentType, VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { dictionary } from '../i18n.ts'
import { Boundary } from '../ui/Boundary.tsx'
import type { Route } from './routes.ts'

const t = dictionary({
  en: { broken: 'This view could not be opened.', reload: 'Reload' },
  ko: { broken: '이 화면을 열지 못했습니다.', reload: '새로 고침' },
})

function Broken(): VNode {
  return (
    <div class="broken">
      <p>{t().broken}</p>
      <button class="button" onClick={() => location.reload()}>
        {t().reload}
      </button>
    </div>
  )
}

export function Outlet({ route }: { route: Route }): VNode {
  const [View, setView] = useState<ComponentType | null>(() => ('View' in route ? route.View : null))
  useEffect(() => {
    if ('load' in route)
      route.load().then(
        (view) => setView(() => view.default),
        () => setView(() => Broken),
      )
  }, [route])
  return <Boundary fallback={<Broken />}>{View && <View />}</Boundary>
}
