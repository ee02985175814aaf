import type { FunctionComponent, VNode } from 'preact'
import type { PlanCard } from '../../../src/domain/company/messages.ts'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { SentFiles } from '../attach/SentFiles.tsx'
import { AnswerFooter } from '../cards/Answer.tsx'
import { Plan } from '../cards/Plan.tsx'
import { Question } from '../cards/Question.tsx'
import { Report } from '../cards/Report.tsx'
import { Request } from '../cards/Request.tsx'
import { PullRequestLink } from '../change/PullRequestLink.tsx'
import { runsNamedBy } from '../change/requests.ts'
import { runsById } from '../data/live.ts'
import { messagesById } from '../data/messages.ts'
import { dictionary, formatTime } from '../i18n.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { ReplyLine } from '../run/ReplyLine.tsx'
import { TryNow } from '../run/TryNow.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { Fold } from '../ui/Fold.tsx'
import { Icon } from '../ui/Icon.tsx'
import { nameOf, routeLabel, words } from '../words.ts'
import { Answered } from './Answered.tsx'
import { TakeBack } from './TakeBack.tsx'
import { splitHeadline, textOf } from '../message-text.ts'

const t = dictionary({
  en: {
    plan: 'The plan',
    control: {
      scram: 'You ordered SCRAM',
      lift: 'You lifted SCRAM',
      pause: 'You paused the run',
      resume: 'You resumed the run',
      cancel: 'You cancelled the run',
      retry: 'You had the provider tried again',
      withdraw: 'You withdrew an order',
      accept: 'You asked to accept',
      discard: 'You asked to discard',
      undo: 'You asked to undo',
      try: 'You asked to try it',
      stop_try: 'You stopped trying it',
      pr: 'You asked for a pull request',
      remember: 'You recorded a standing decision',
      forget: 'You withdrew a standing decision',
      forget_permission: 'You had a permission forgotten',
      project_add: 'You asked to add a repository',
      project_set: "You asked to change a project's settings",
    } as Record<string, string>,
  },
  ko: {
    plan: '계획 보기',
    control: {
      scram: 'SCRAM을 지시하셨습니다',
      lift: 'SCRAM을 해제하셨습니다',
      pause: '실행을 일시 정지하셨습니다',
      resume: '실행을 재개하셨습니다',
      cancel: '실행을 취소하셨습니다',
      retry: '제공자를 다시 시도하게 하셨습니다',
      withdraw: '지시를 철회하셨습니다',
      accept: '수락을 요청하셨습니다',
      discard: '폐기를 요청하셨습니다',
      undo: '되돌리기를 요청하셨습니다',
      try: '써 보기를 요청하셨습니다',
      stop_try: '써 보기를 중지하셨습니다',
      pr: '풀 리퀘스트를 요청하셨습니다',
      remember: '상시 결정을 기록하셨습니다',
      forget: '상시 결정을 철회하셨습니다',
      forget_permission: '허가 결정을 지우셨습니다',
      project_add: '저장소 추가를 요청하셨습니다',
      project_set: '프로젝트 설정 변경을 요청하셨습니다',
    },
  },
})

type Props = { message: MessageRow }

const BY_TYPE: Partial<Record<MessageRow['msg_type'], FunctionComponent<Props>>> = {
  user_message: Order,
  control: Control,
  approval_request: Request,
  report: Report,
  alert: Alert,
}

export function Message({ message }: Props): VNode {
  const Shown = BY_TYPE[message.msg_type] ?? (message.payload.question === true ? Question : Speech)
  // A script can insert any payload.
  return (
    <Boundary fallback={<p class="plain panel">{message.content}</p>}>
      <Shown message={message} />
    </Boundary>
  )
}

function Time({ message }: Props): VNode {
  return <time dateTime={message.created_at}>{formatTime(message.created_at)}</time>
}

function RepliedRun({ parent }: { parent: number }): VNode | null {
  const run = messagesById.value.get(parent)?.run_id
  return run ? <a href={`#/run/${run}`}>{words().run(run)}</a> : null
}

/** Null for the CEO, the usual recipient. */
function addressee({ agent_id, payload }: MessageRow): string | null {
  if (payload.route === 'council') return routeLabel('council')
  if (payload.route === 'staffing') return nameOf('pm')
  return agent_id === 'ceo' ? null : nameOf(agent_id)
}

function Order({ message }: Props): VNode {
  const to = addressee(message)
  const { schedule, project } = message.payload
  return (
    <article class="order" aria-label={words().chairman}>
      <p class="plain">{message.content}</p>
      <SentFiles message={message} />
      <footer>
        {typeof schedule === 'number' && <span>{words().schedule(schedule)}</span>}
        {typeof project === 'string' && <span>{project}</span>}
        {to && <span>→ {to}</span>}
        {message.parent_id !== null && <RepliedRun parent={message.parent_id} />}
        <Time message={message} />
      </footer>
      <TakeBack message={message} />
    </article>
  )
}

function Speech({ message }: Props): VNode {
  const { plan, texts, mail_id: mail } = message.payload
  const text = textOf(message)
  const inCouncil = runsById.value.get(message.run_id ?? 0)?.route === 'council'
  return (
    <article class="speech">
      <header>
        <Icon name="mark" />
        <b>{nameOf(message.agent_id)}</b>
        {inCouncil && (
          <span class="chip" data-tone="info">
            {routeLabel('council')}
          </span>
        )}
        {typeof mail === 'number' && (
          <a class="chip" data-tone="info" href={`#/mail/${mail}`}>
            {words().mail}
          </a>
        )}
        <Time message={message} />
      </header>
      <Answered message={message} />
      {texts ? <p class="plain">{plan ? splitHeadline(text)[0] : text}</p> : <Markdown text={text} />}
      <AnswerFooter message={message} />
      <PullRequestLink message={message} />
      {Boolean(plan) && (
        <Fold summary={t().plan}>
          <Plan card={plan as PlanCard} />
        </Fold>
      )}
      <ReplyLine message={message} />
    </article>
  )
}

function Control({ message }: Props): VNode {
  const { content, payload } = message
  const kind = content === 'forget' && 'permission' in payload ? 'forget_permission' : content
  return (
    <p class="event">
      {runsNamedBy(message).map((run) => `${words().run(run)} · `)}
      {t().control[kind]} · <Time message={message} />
    </p>
  )
}

/** An andon's detail is folded: if it reaches the chairman, its card has it all. */
function Alert({ message }: Props): VNode {
  const [headline, detail] = splitHeadline(textOf(message))
  const andon = message.payload.kind === 'andon'
  const line = (
    <>
      <Icon name="warning" />
      <span>{headline}</span>
    </>
  )
  return (
    <article class="alert" data-tone={andon ? 'warn' : 'danger'}>
      {andon && detail ? (
        <Fold summary={line}>
          <pre class="output" tabIndex={0}>
            {detail}
          </pre>
        </Fold>
      ) : (
        <>
          <header>{line}</header>
          {detail && <p class="plain">{detail}</p>}
        </>
      )}
      <Answered message={message} />
      {'provider' in message.payload && <TryNow provider={message.payload.provider} />}
      {!andon && <ReplyLine message={message} />}
    </article>
  )
}
