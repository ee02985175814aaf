// A card to decide. A kind that this table lacks shows its text, with the same three buttons.
import type { FunctionComponent, VNode } from 'preact'
import type { ActionCard } from '../../../src/domain/company/messages.ts'
import type { PermissionCard } from '../../../src/domain/company/permission.ts'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { splitHeadline, textOf } from '../message-text.ts'
import { runsById } from '../data/live.ts'
import { awaitsDecision, kindOf } from '../data/waiting.ts'
import { dictionary, formatTime } from '../i18n.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { Source } from '../ui/Command.tsx'
import { requestName, type Tone, words } from '../words.ts'
import { Action, ActionCommand } from './Action.tsx'
import { Andon } from './Andon.tsx'
import { Caveat } from './Caveat.tsx'
import { type Again, Decide } from './Decide.tsx'
import { Decided } from './Decided.tsx'
import { Held } from './FileNotes.tsx'
import { Permission, PermissionAgain, permissionQuestion } from './Permission.tsx'
import { Plan } from './Plan.tsx'
import { ChangedTests } from './Proof.tsx'
import { Proposal } from './Proposal.tsx'
import { Staffing, StaffingChoices, staffingTitle } from './Staffing.tsx'

const t = dictionary({
  en: { runAgain: 'Run this command now?', runYes: 'Yes, run it', allowYes: 'Yes, allow it' },
  ko: { runAgain: '이 명령을 지금 실행할까요?', runYes: '예, 실행합니다', allowYes: '예, 허용합니다' },
})

interface Kind {
  tone: Tone
  Body: FunctionComponent<{ card: never; message: MessageRow }>
  title: (message: MessageRow) => string
  again?: (message: MessageRow) => Again
  /** In place of the usual buttons. */
  Form?: FunctionComponent<{ message: MessageRow }>
}

const ANY: Kind = {
  tone: 'warn',
  Body: ({ message }) => <Markdown text={splitHeadline(textOf(message))[1]} />,
  title: (message) => splitHeadline(textOf(message))[0],
}

/** Names the request's owner in the confirmation. */
function RunName({ id }: { id: number | null }): VNode | null {
  if (id === null) return null
  return <b class="plain">{[words().run(id), runsById.value.get(id)?.title].filter(Boolean).join(' · ')}</b>
}

const KINDS: Record<string, Kind> = {
  plan: { ...ANY, Body: Plan, title: ({ payload }) => String(payload.title) },
  staffing: { ...ANY, Body: Staffing, title: staffingTitle, Form: StaffingChoices },
  proposal: {
    tone: 'info',
    Body: Proposal,
    title: ({ payload }) => String(payload.title),
  },
  sil4: {
    tone: 'danger',
    Body: Action,
    title: ({ payload }) => splitHeadline(String(payload.reason))[0],
    again: (message) => ({
      title: t().runAgain,
      action: t().runYes,
      body: (
        <>
          <RunName id={message.run_id} />
          <ActionCommand card={message.payload as ActionCard} />
          <Caveat message={message} />
        </>
      ),
    }),
  },
  permission: {
    tone: 'danger',
    Body: Permission,
    title: permissionQuestion,
    again: (message) => ({
      title: permissionQuestion(message),
      action: t().allowYes,
      body: (
        <>
          <RunName id={message.run_id} />
          <PermissionAgain card={message.payload as PermissionCard} />
        </>
      ),
    }),
  },
  held: { ...ANY, Body: Held },
  tests: { ...ANY, Body: ChangedTests },
  andon: { ...ANY, Body: Andon },
}

export function Request({ message }: { message: MessageRow }): VNode {
  const name = requestName(kindOf(message))
  const { tone, Body, title, again, Form } = KINDS[kindOf(message)] ?? ANY
  const body = <Body card={message.payload as never} message={message} />

  if (awaitsDecision(message)) {
    return (
      <article class="card" data-tone={tone} aria-label={name}>
        <header class="card-band">
          <b>{name}</b>
          <span>
            {message.run_id !== null && `${words().run(message.run_id)} · `}
            {formatTime(message.created_at)}
          </span>
        </header>
        <div class="card-body">
          <h2>
            <Source text={title(message)} />
          </h2>
          {body}
          <Caveat message={message} />
          {Form ? <Form message={message} /> : <Decide message={message} again={again?.(message)} />}
        </div>
      </article>
    )
  }

  return (
    <Decided message={message} name={name} title={title(message)}>
      {body}
    </Decided>
  )
}
