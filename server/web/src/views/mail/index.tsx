// `#/mail` lists, `#/mail/12` is the thread that holds mail 12, and `#/mail/session=KEY` is one session's mail.
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { route } from '../../router.ts'
import { sessionName } from '../../words.ts'
import { Choice } from '../parts/choice.tsx'
import { Frame } from '../parts/frame.tsx'
import { SessionList, SessionMail } from './sessions.tsx'
import { ThreadList, ThreadOf } from './threads.tsx'
import { t } from './words.ts'
import './mail.css'

type List = 'threads' | 'sessions'

// Kept outside the view, so that going back finds the same list.
const list = signal<List>('threads')

export default function Mail(): VNode {
  const { argument = '' } = route.value
  const session = new URLSearchParams(argument).get('session')
  if (session || /^\d{1,15}$/.test(argument)) {
    return (
      <Frame title={session ? sessionName(session) : t().thread} back={['#/mail', t().title]}>
        {session ? <SessionMail session={session} /> : <ThreadOf mail={Number(argument)} />}
      </Frame>
    )
  }
  const controls = (
    <Choice<List>
      label={t().show}
      options={[
        ['threads', t().threads],
        ['sessions', t().sessions],
      ]}
      value={list.value}
      onChange={(next) => (list.value = next)}
    />
  )
  return (
    <Frame title={t().title} summary={t().summary} controls={controls}>
      {list.value === 'threads' ? <ThreadList /> : <SessionList parent={null} />}
    </Frame>
  )
}
