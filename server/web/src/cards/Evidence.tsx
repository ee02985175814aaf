import type { VNode } from 'preact'
import type { ReportCard } from '../../../src/domain/company/messages.ts'
import { failuresFirst } from '../../../src/domain/review/failures.ts'
import { dictionary, formatDuration } from '../i18n.ts'
import { Command } from '../ui/Command.tsx'
import { Fold } from '../ui/Fold.tsx'
import type { Tone } from '../words.ts'

type Check = ReportCard['checks'][number]
type Outcome = Check['outcome'] | ReportCard['actions'][number]['outcome']

const t = dictionary({
  en: {
    checks: 'Checks',
    setup: 'Setup command',
    actions: 'Outward actions',
    silent: 'It printed nothing.',
    before: 'Before this work:',
    passedBefore: 'Passed before too',
    outcome: {
      passed: 'Passed',
      flaky: 'Flaky',
      failed: 'Failed',
      unverified: 'Not run',
      drafted: 'Not run',
      asked: 'Not run',
      approved: 'Approved',
      declined: 'Declined',
      skipped: 'Skipped',
      succeeded: 'Ran',
      unknown: 'Unknown',
    },
  },
  ko: {
    checks: '검사',
    setup: '준비 명령',
    actions: '외부 작업',
    silent: '출력이 없습니다.',
    before: '작업 전 결과:',
    passedBefore: '작업 전에도 통과',
    outcome: {
      passed: '통과',
      flaky: '불안정',
      failed: '실패',
      unverified: '미실행',
      drafted: '미실행',
      asked: '미실행',
      approved: '승인됨',
      declined: '거부됨',
      skipped: '건너뜀',
      succeeded: '실행됨',
      unknown: '알 수 없음',
    },
  },
})

const TONES: Partial<Record<Outcome, Tone>> = {
  passed: 'ok',
  succeeded: 'ok',
  flaky: 'warn',
  unverified: 'warn',
  unknown: 'warn',
  failed: 'danger',
}

export function Evidence({
  card: { checks, actions },
}: {
  card: Pick<ReportCard, 'checks' | 'actions'>
}): VNode {
  return (
    <>
      {checks.length > 0 && (
        <section>
          <h3 class="label">
            {t().checks} · {checks.filter(({ is_setup }) => !is_setup).length}
          </h3>
          <div class="rows">
            {failuresFirst(checks).map((check) => (
              <Result key={check.command} {...check} />
            ))}
          </div>
        </section>
      )}
      {actions.length > 0 && (
        <section>
          <h3 class="label">{t().actions}</h3>
          <div class="rows">
            {failuresFirst(actions).map((action) => (
              <Result key={action.command} {...action} />
            ))}
          </div>
        </section>
      )}
    </>
  )
}

type Props = Pick<Check, 'command' | 'output'> &
  Partial<Pick<Check, 'baseline' | 'ms' | 'is_setup'>> & { outcome: Outcome }

function Result({ command, outcome, output, baseline, is_setup, ms = 0 }: Props): VNode {
  const summary = (
    <>
      <span class="chip" data-tone={TONES[outcome] ?? 'neutral'}>
        {t().outcome[outcome]}
      </span>
      <span class="grow">
        <Command text={command} />
        {is_setup && <small class="muted">{t().setup}</small>}
        {!is_setup && baseline === 'passed' && outcome === 'passed' && (
          <small class="muted">{t().passedBefore}</small>
        )}
      </span>
      {ms >= 1000 && <small class="muted num">{formatDuration(ms / 1000)}</small>}
    </>
  )
  return (
    <Fold summary={summary} open={outcome === 'failed'}>
      {output ? (
        <pre class="output" tabIndex={0}>
          {output}
        </pre>
      ) : (
        <small class="muted">{t().silent}</small>
      )}
      {baseline && (
        <small class="muted">
          {t().before} {t().outcome[baseline]}
        </small>
      )}
    </Fold>
  )
}
