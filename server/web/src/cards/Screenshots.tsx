import type { VNode } from 'preact'
import type { ReportCard } from '../../../src/domain/company/messages.ts'
import type { Screen } from '../../../src/domain/runs/launch.ts'
import { SCREENS } from '../../../src/domain/runs/screens.ts'
import { db } from '../data/client.ts'
import { rowsOf } from '../data/pages.ts'
import { useReading } from '../data/reading.ts'
import { dictionary } from '../i18n.ts'
import { Fold } from '../ui/Fold.tsx'
import { words } from '../words.ts'

const t = dictionary({
  en: {
    title: 'When it was started',
    output: 'What it printed',
    phone: 'At phone width',
    desktop: 'At desktop width',
    none: 'This screenshot is no longer stored.',
  },
  ko: {
    title: '실행 결과',
    output: '출력',
    phone: '휴대폰 너비 화면',
    desktop: '데스크톱 너비 화면',
    none: '이 스크린샷은 더 이상 저장되어 있지 않습니다.',
  },
})

/** A picture is fetched only when its row is opened. */
export function Screenshots({
  launch,
  open = false,
}: {
  launch?: ReportCard['launch']
  open?: boolean
}): VNode | null {
  if (!launch || (launch.screenshots.length === 0 && !launch.output)) return null
  return (
    <section>
      <h3 class="label">{t().title}</h3>
      <div class="rows">
        {launch.screenshots.map(({ id, screen }) => (
          <Fold
            key={id}
            open={open && screen === 'desktop'}
            summary={<span class="grow">{t()[screen]}</span>}
          >
            <Screenshot id={id} screen={screen} />
          </Fold>
        ))}
        {launch.output && (
          <Fold
            open={open && launch.screenshots.length === 0}
            summary={<span class="grow">{t().output}</span>}
          >
            <pre class="output" tabIndex={0}>
              {launch.output}
            </pre>
          </Fold>
        )}
      </div>
    </section>
  )
}

function Screenshot({ id, screen }: { id: number; screen: Screen }): VNode {
  const { value: rows, problem } = useReading(
    () => rowsOf<{ jpeg: string }>(db.from('screenshots').select('jpeg').eq('id', id)),
    [id],
    { isFixed: true },
  )
  if (!rows) return <small class="muted">{problem === null ? words().loading : words().unreadable}</small>
  const [row] = rows
  if (!row) return <small class="muted">{t().none}</small>
  return (
    <img
      class="screenshot"
      src={`data:image/jpeg;base64,${row.jpeg}`}
      alt={t()[screen]}
      {...SCREENS[screen]}
    />
  )
}
