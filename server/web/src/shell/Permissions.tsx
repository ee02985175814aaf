// The chairman's saved answers to permission cards.
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { permissionText } from '../../../src/domain/text/permission.ts'
import type { PermissionRow } from '../../../src/domain/company/permission.ts'
import { db } from '../data/client.ts'
import { company } from '../data/live.ts'
import { readRows } from '../data/pages.ts'
import { dictionary, language } from '../i18n.ts'
import { Source } from '../ui/Command.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { DialogButton } from '../ui/DialogButton.tsx'
import { useSending } from '../ui/sending.tsx'
import { SteadyButton } from '../ui/SteadyButton.tsx'
import { useReading } from '../data/reading.ts'
import { words } from '../words.ts'

const t = dictionary({
  en: {
    title: 'Permissions',
    about: 'If you forget an answer, you are asked again when it is next needed.',
    none: 'You have not been asked for one that lasts.',
    granted: 'Allowed',
    refused: 'Refused',
    forget: 'Forget',
    forgetting: 'Forgetting…',
  },
  ko: {
    title: '허가',
    about: '결정을 지우면 다음에 필요할 때 다시 여쭙니다.',
    none: '유지 중인 결정이 없습니다.',
    granted: '허용함',
    refused: '거부함',
    forget: '지우기',
    forgetting: '지우는 중…',
  },
})

/** Realtime does not carry the table, so it is read this often until the server has forgotten. */
const LOOK_MS = 700

/** An answer about one mail or pull request is used up, and one about a plan's limit ends at its reset. */
const stands = ({ facts }: PermissionRow): boolean =>
  !['terminal_mail', 'pr_revision', 'pr_closed'].includes(facts.topic) &&
  (facts.topic !== 'overage' || Date.parse(facts.until) > Date.now())

export function Permissions(): VNode {
  return <DialogButton label={t().title}>{(close) => <PermissionList onClose={close} />}</DialogButton>
}

function PermissionList({ onClose }: { onClose: () => void }): VNode {
  const { busy, fault, submit } = useSending()
  const [forgotten, setForgotten] = useState<number[]>([])
  const [looks, setLooks] = useState(0)
  const { value, problem } = useReading(
    (signal) =>
      readRows<PermissionRow>(
        () => db.from('permissions').select().neq('state', 'asked').order('id'),
        signal,
      ),
    [company.value?.requests.join(), looks],
  )
  const rows = value?.filter(stands)
  useEffect(() => {
    if (!rows?.some(({ id }) => forgotten.includes(id))) return
    const timer = setTimeout(() => setLooks(looks + 1), LOOK_MS)
    return () => clearTimeout(timer)
  }, [value, forgotten])

  async function forget(permission: number): Promise<void> {
    if (await submit({ msg_type: 'control', content: 'forget', payload: { permission } }))
      setForgotten([...forgotten, permission])
  }

  const unread = problem === null ? words().loading : words().unreadable
  return (
    <Dialog title={t().title} onClose={onClose}>
      <ul class="permissions">
        {rows?.map(({ id, facts, state }) => {
          const { question } = permissionText(language.value, facts)
          const action = forgotten.includes(id) ? t().forgetting : t().forget
          return (
            <li key={id}>
              <p class="plain grow">
                <span class="chip" data-tone={state === 'granted' ? 'ok' : 'danger'}>
                  {state === 'granted' ? t().granted : t().refused}
                </span>{' '}
                <Source text={question} />
              </p>
              <SteadyButton
                class="button small"
                aria-label={`${action}: ${question}`}
                disabled={busy || forgotten.includes(id)}
                onClick={() => void forget(id)}
              >
                {action}
              </SteadyButton>
            </li>
          )
        })}
      </ul>
      {fault}
      <p class="muted">{rows ? (rows.length > 0 ? t().about : t().none) : unread}</p>
      <div class="actions">
        <button class="button" onClick={onClose}>
          {words().back}
        </button>
      </div>
    </Dialog>
  )
}
