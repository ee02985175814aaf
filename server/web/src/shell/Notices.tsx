// Notices about the whole company, shown above every view.
import type { VNode } from 'preact'
import { noticeText } from '../../../src/domain/text/notices.ts'
import { company } from '../data/live.ts'
import { link } from '../data/sync.ts'
import { dictionary, language } from '../i18n.ts'
import type { Tone } from '../words.ts'
import { TryNow } from '../run/TryNow.tsx'
import { BillingNotice } from './BillingNotice.tsx'

const t = dictionary({
  en: {
    link: { connecting: 'Connecting', online: 'Online', no_host: 'Offline', unreachable: 'Offline' },
    offline: 'The server is offline.',
    unreachable: 'Orders wait on this device, and are sent when it is back.',
    no_host: 'Orders are stored, and wait until it is back.',
    halted: 'SCRAM is on.',
    stopped: 'Nothing runs until you lift it.',
    noAgent: 'No agent is connected yet.',
    connect: 'Connect a model on the computer that runs Echelon:',
  },
  ko: {
    link: { connecting: '연결 중', online: '연결됨', no_host: '오프라인', unreachable: '오프라인' },
    offline: '서버가 오프라인입니다.',
    unreachable: '지시는 이 기기에 보관했다가 다시 연결되면 보냅니다.',
    no_host: '지시는 저장되며, 서버가 돌아오면 처리합니다.',
    halted: 'SCRAM 발령 중입니다.',
    stopped: '해제하실 때까지 아무것도 실행하지 않습니다.',
    noAgent: '아직 연결된 에이전트가 없습니다.',
    connect: 'Echelon을 실행 중인 컴퓨터에서 모델을 연결해 주세요:',
  },
})

const LAMP: Record<typeof link.value, Tone> = {
  connecting: 'neutral',
  online: 'ok',
  no_host: 'warn',
  unreachable: 'warn',
}

export function LinkLamp(): VNode {
  return (
    <span class="link-lamp">
      <i class="lamp" data-tone={LAMP[link.value]} />
      {t().link[link.value]}
    </span>
  )
}

export function Notices(): VNode {
  const { halted, hold, adapter, advice } = company.value ?? {}
  return (
    <div class="notices" role="status">
      {(link.value === 'unreachable' || link.value === 'no_host') && (
        <p data-tone="warn">
          <b>{t().offline}</b> {t()[link.value]}
        </p>
      )}
      {halted && (
        <p data-tone="danger">
          <b>{t().halted}</b> {t().stopped}
        </p>
      )}
      {hold && (
        <div data-tone="warn" class="hold">
          <p class="plain" tabIndex={0}>
            {noticeText(language.value, hold)}
          </p>
          <TryNow />
        </div>
      )}
      <BillingNotice />
      {adapter === null && advice && (
        <p data-tone="info" class="plain">
          <b>{t().noAgent}</b> {t().connect}
          {'\n'}
          {advice}
        </p>
      )}
    </div>
  )
}
