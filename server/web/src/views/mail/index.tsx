// `#/mail` lists, `#/mail/12` is the thread that holds mail 12, and `#/mail/session=KEY` is one session's mail.
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { route } from '../../router.ts'
import { sessionName } from '../../words.ts'
import { Choice } from '../parts/choice.tsx'
import { Frame } from '../parts/frame.tsx'
import { addresseeOf } from './address-book.ts'
import { SessionList, SessionMail } from './sessions.tsx'
import { ThreadList, ThreadOf } from './threads.tsx'
import { t } from './words.ts'
import { WriteButton, Writing } from './write.tsx'
import './mail.css'

type List = 'threads' | 'sessions'

// Kept outside the view, so that going back finds the same list.
const list = signal<List>('threads')

export function Mail(): VNode {
  return (
    <>
      <Shown />
      <Writing />
    </>
  )
}

function Shown(): VNode {
  const { argument = '' } = route.value
  const session = new URLSearchParams(argument).get('session')
  if (session || /^\d{1,15}$/.test(argument)) {
    return (
      <Frame
        title={session ? sessionName(session) : t().thread}
        back={['#/mail', t().title]}
        controls={session && <WriteButton to={addresseeOf(session)} label={t().write} />}
      >
        {session ? <SessionMail session={session} /> : <ThreadOf mail={Number(argument)} />}
      </Frame>
    )
  }
  const controls = (
    <div class="v-buttons">
      <Choice<List>
        label={t().show}
        options={[
          ['threads', t().threads],
          ['sessions', t().sessions],
        ]}
        value={list.value}
        onChange={(next) => (list.value = next)}
      />
      <WriteButton label={t().write} />
    </div>
  )
  return (
    <Frame title={t().title} summary={t().summary} controls={controls}>
      {list.value === 'threads' ? <ThreadList /> : <SessionList parent={null} />}
    </Frame>
  )
}
