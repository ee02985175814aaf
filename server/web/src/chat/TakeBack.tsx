// An order that is stored and has no run: it waits for a server, or it was refused or withdrawn.
import type { VNode } from 'preact'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { replyTo } from '../data/answers.ts'
import { messages } from '../data/messages.ts'
import { withdrawnKeys } from '../data/outbox.ts'
import { link } from '../data/sync.ts'
import { dictionary } from '../i18n.ts'
import { useSending } from '../ui/sending.tsx'
import { words } from '../words.ts'
import { editAgain } from './edit-again.ts'

const t = dictionary({
  en: {
    withdrawn: 'Withdrawn',
    refused: 'Not taken',
    unread: 'No server has read it yet',
    late: 'It had reached the server before you took it back. Cancel its run if you do not want it.',
  },
  ko: {
    withdrawn: '철회됨',
    refused: '접수되지 않음',
    unread: '아직 서버가 읽지 않았습니다',
    late: '거두시기 전에 이미 서버에 도착했습니다. 원하지 않으시면 실행을 취소해 주세요.',
  },
})

function stateOf({ id }: MessageRow): 'withdrawn' | 'refused' | 'unread' | null {
  const under = messages.rows.value.filter(({ parent_id }) => parent_id === id)
  if (under.some(({ msg_type, content }) => msg_type === 'control' && content === 'withdraw'))
    return 'withdrawn'
  if (replyTo({ id })?.msg_type === 'alert') return 'refused'
  return link.value === 'no_host' ? 'unread' : null
}

/** The order box writes plain orders to the CEO. Sent from there, any other would go somewhere else. */
function fitsOrderBox({ agent_id, payload }: MessageRow, wasRefused: boolean): boolean {
  const isPlain = ['route', 'staffing', 'revises', 'review', 'wants'].every((field) => !payload[field])
  return isPlain && (agent_id === 'ceo' || wasRefused)
}

export function TakeBack({ message }: { message: MessageRow }): VNode | null {
  const { busy, fault, submit } = useSending()
  if (message.run_id !== null)
    return withdrawnKeys.value.includes(message.key ?? '') ? <small class="fault">{t().late}</small> : null
  const state = stateOf(message)
  if (!state) return null
  const withdraw = (): Promise<string | null> =>
    submit({ msg_type: 'control', content: 'withdraw', parent_id: message.id })
  async function edit(): Promise<void> {
    if (state !== 'unread' || (await withdraw())) editAgain(message)
  }
  return (
    <>
      <footer>
        {t()[state]}
        {fitsOrderBox(message, state === 'refused') && (
          <button class="button small" disabled={busy} onClick={() => void edit()}>
            {words().edit}
          </button>
        )}
        {state === 'unread' && (
          <button class="button small quiet" disabled={busy} onClick={() => void withdraw()}>
            {words().withdraw}
          </button>
        )}
      </footer>
      {fault}
    </>
  )
}
