import type { VNode } from 'preact'
import { dictionary } from '../i18n.ts'
import { Conversation } from './Conversation.tsx'
import { OnDuty } from './OnDuty.tsx'
import { OrderBox } from './OrderBox.tsx'
import { Waiting } from './Waiting.tsx'

const t = dictionary({ en: { title: 'Conversation with the CEO' }, ko: { title: 'CEO와의 대화' } })

export function Chat(): VNode {
  return (
    <div class="chat">
      <h1 class="sr-only">{t().title}</h1>
      <div class="side">
        <Waiting />
        <OnDuty />
      </div>
      <Conversation />
      <OrderBox />
    </div>
  )
}
