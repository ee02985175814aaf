import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { deviceName, shortId } from '../../../src/domain/text/device.ts'
import type { DeviceRow } from '../../../src/domain/company/device.ts'
import { readDevices, revoke } from '../data/devices.ts'
import { useReading } from '../data/reading.ts'
import { dictionary, formatDateTime } from '../i18n.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { DialogButton } from '../ui/DialogButton.tsx'
import { SteadyButton } from '../ui/SteadyButton.tsx'
import { words } from '../words.ts'
import './devices.css'

const t = dictionary({
  en: {
    title: 'Signed-in devices',
    unknown: 'Unknown device',
    current: 'This device',
    signedIn: 'Signed in',
    seen: 'Last seen',
    revoke: 'Sign out',
    revokeAll: 'Sign out all',
    askOne: (name: string) => `Sign out ${name}?`,
    askAll: 'Sign out every device?',
    one: 'It loses access and notifications at once, and needs a new link to come back.',
    all: 'This device is signed out too, and unused sign-in links stop working. To come back, run “echelon login” on Echelon’s computer.',
    unread: 'The list could not be read. Check the connection, and open it again.',
    failed: 'That may not have taken effect. Check the connection, and try again.',
  },
  ko: {
    title: '로그인된 기기',
    unknown: '알 수 없는 기기',
    current: '이 기기',
    signedIn: '로그인',
    seen: '최근 접속',
    revoke: '로그아웃',
    revokeAll: '모두 로그아웃',
    askOne: (name: string) => `${name} 기기를 로그아웃할까요?`,
    askAll: '모든 기기를 로그아웃할까요?',
    one: '접속과 알림이 즉시 끊기며, 다시 로그인하려면 새 링크가 필요합니다.',
    all: '이 기기도 로그아웃되고, 아직 쓰지 않은 로그인 링크도 취소됩니다. 다시 로그인하려면 서버 컴퓨터에서 “echelon login”을 실행해 주세요.',
    unread: '목록을 불러오지 못했습니다. 연결을 확인하고 다시 열어 주세요.',
    failed: '반영되지 않았을 수 있습니다. 연결을 확인하고 다시 시도해 주세요.',
  },
})

type Target = DeviceRow | 'all'

const nameOf = (device: DeviceRow): string => deviceName(device) ?? t().unknown
const labelOf = (device: DeviceRow): string => `${nameOf(device)} (${shortId(device)})`

export function Devices(): VNode {
  return <DialogButton label={t().title}>{(close) => <DeviceList onClose={close} />}</DialogButton>
}

function DeviceList({ onClose }: { onClose: () => void }): VNode {
  const [target, setTarget] = useState<Target | null>(null)
  const { value: devices, problem } = useReading(readDevices, [target])

  return (
    <Dialog title={t().title} onClose={onClose}>
      {!devices ? (
        <p role="status">{problem === null ? words().loading : t().unread}</p>
      ) : (
        <ul class="devices">
          {devices.map((device) => (
            <Device key={device.id} device={device} onRevoke={() => setTarget(device)} />
          ))}
        </ul>
      )}
      <div class="actions">
        <button class="button" onClick={() => setTarget('all')}>
          {t().revokeAll}
        </button>
        <button class="button" onClick={onClose}>
          {words().back}
        </button>
      </div>
      {target && <Revoke target={target} onClose={() => setTarget(null)} />}
    </Dialog>
  )
}

function Device({ device, onRevoke }: { device: DeviceRow; onRevoke: () => void }): VNode {
  return (
    <li>
      <div>
        <b>{nameOf(device)}</b> <code class="muted">{shortId(device)}</code>
      </div>
      {device.is_current ? (
        <span class="chip">{t().current}</span>
      ) : (
        <button class="button" aria-label={`${t().revoke}: ${labelOf(device)}`} onClick={onRevoke}>
          {t().revoke}
        </button>
      )}
      <dl class="muted">
        <dt>{t().signedIn}</dt>
        <dd>{formatDateTime(device.signed_in_at)}</dd>
        <dt>{t().seen}</dt>
        <dd>{formatDateTime(device.seen_at)}</dd>
      </dl>
    </li>
  )
}

function Revoke({ target, onClose }: { target: Target; onClose: () => void }): VNode {
  const [state, setState] = useState<'idle' | 'busy' | 'failed'>('idle')
  function submit(): void {
    setState('busy')
    revoke(target).then(onClose, () => setState('failed'))
  }
  const isAll = target === 'all'
  return (
    <Dialog title={isAll ? t().askAll : t().askOne(labelOf(target))} onClose={onClose}>
      <p>{isAll ? t().all : t().one}</p>
      {state === 'failed' && (
        <p class="fault" role="alert">
          {t().failed}
        </p>
      )}
      <div class="actions">
        <button class="button" onClick={onClose}>
          {words().back}
        </button>
        <SteadyButton class="button danger" disabled={state === 'busy'} onClick={submit}>
          {isAll ? t().revokeAll : t().revoke}
        </SteadyButton>
      </div>
    </Dialog>
  )
}
