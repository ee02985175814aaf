// The chain of command at work on one run: down through the OPORD and handoffs, and up through the report.
import type { ComponentChildren, VNode } from 'preact'
import type { Proposal } from '../../../src/domain/runs/council.ts'
import type { Delegation, Reply } from '../../../src/domain/runs/replies.ts'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { isTrimmed } from '../../../src/domain/shown/run.ts'
import { textOf } from '../message-text.ts'
import { messagesOfRun } from '../data/messages.ts'
import { dictionary } from '../i18n.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { Facts } from '../ui/Facts.tsx'
import { Fold } from '../ui/Fold.tsx'
import { nameOf, type Tone, words } from '../words.ts'
import { BugfixStep, isBugfixStep } from './BugfixStep.tsx'
import { useWholeRun } from './whole-run.ts'

const PARAGRAPHS = ['situation', 'mission', 'execution', 'sustainment', 'command'] as const
const TONES: Record<string, Tone> = {
  agrees: 'ok',
  accept: 'ok',
  objects: 'warn',
  reject: 'warn',
  escalate: 'danger',
  ruling: 'accent',
  agenda: 'accent',
}

const t = dictionary({
  en: {
    bugfix: 'Cause and remedy',
    debate: 'Debate',
    handoffs: 'Handoffs',
    logs: 'Logs of its calls and commands',
    trimmed: 'This run is old, so its logs, diffs and messages between agents have been removed.',
    hops: 'Reports up the chain',
    hop: (hop: number) => `Hop ${hop}`,
    situation: 'Situation',
    mission: 'Mission',
    execution: 'Execution',
    sustainment: 'Sustainment',
    command: 'Command and signal',
    tag: {
      agrees: 'Agrees',
      objects: 'Objects',
      ruling: 'Ruling',
      agenda: 'Agenda',
      request: 'Request',
      accept: 'Accept',
      reject: 'Reject',
      confirm: 'Confirm',
      escalate: 'Escalate',
    } as Record<string, string>,
  },
  ko: {
    bugfix: '원인과 해결책',
    debate: '토론',
    handoffs: '인계',
    logs: '호출과 명령의 로그',
    trimmed: '오래된 실행이어서 로그, 변경 내역, 에이전트 간 메시지가 삭제되었습니다.',
    hops: '보고 경로',
    hop: (hop) => `${hop}단계`,
    situation: '상황',
    mission: '임무',
    execution: '실시',
    sustainment: '지속 지원',
    command: '지휘 및 통신',
    tag: {
      agrees: '찬성',
      objects: '반대',
      ruling: '판정',
      agenda: '안건',
      request: '요청',
      accept: '수락',
      reject: '거부',
      confirm: '확인',
      escalate: '상부 보고',
    },
  },
})

export function Chain({ run }: { run: number }): VNode {
  const state = useWholeRun(run)
  const {
    opord = [],
    debate: posts = [],
    handoff = [],
    sitrep = [],
    report = [],
  } = Object.groupBy(messagesOfRun(run), ({ msg_type }) => msg_type)
  const steps = posts.filter(isBugfixStep)
  const debate = posts.filter((row) => !isBugfixStep(row))
  const hops = [...sitrep, ...report.filter(({ payload }) => payload.summary)]
  const roots = debate.filter(({ parent_id }) => !debate.some(({ id }) => id === parent_id))
  const part = (title: string, count: number, content: ComponentChildren): VNode | false =>
    count > 0 && (
      <Fold
        class="chain-part"
        summary={
          <>
            <b>{title}</b>
            <span class="muted num">{count}</span>
          </>
        }
      >
        <Boundary fallback={words().unreadable}>{content}</Boundary>
      </Fold>
    )
  return (
    <div>
      {state === 'failed' && <p class="fault">{words().unreadable}</p>}
      {isTrimmed(messagesOfRun(run)) && <p class="muted">{t().trimmed}</p>}
      {part(
        t().bugfix,
        steps.length,
        <ol class="thread">
          {steps.map((row) => (
            <BugfixStep key={row.id} message={row} />
          ))}
        </ol>,
      )}
      {part(
        'OPORD',
        opord.length,
        opord.map((row) => <Opord key={row.id} message={row} />),
      )}
      {part(t().debate, debate.length, <Debate level={roots} all={debate} />)}
      {part(
        t().handoffs,
        handoff.length,
        <ol class="thread">
          {handoff.map((row) => (
            <Handoff key={row.id} message={row} />
          ))}
        </ol>,
      )}
      {part(
        t().hops,
        hops.length,
        <ol class="thread">
          {hops.map((row) => (
            <Hop key={row.id} message={row} />
          ))}
        </ol>,
      )}
      <a class="chain-logs" href={`#/logs/${run}`}>
        {t().logs}
      </a>
    </div>
  )
}

function Opord({ message }: { message: MessageRow }): VNode {
  const opord = message.payload as Reply<'opord'>
  return (
    <div class="opord">
      <Facts
        layout="pairs"
        rows={PARAGRAPHS.map((name, index) => [
          `${index + 1}. ${t()[name]}`,
          <Markdown text={opord[name]} />,
        ])}
      />
      <Delegations list={opord.delegations} />
    </div>
  )
}

function Delegations({ list }: { list: Delegation[] }): VNode {
  return (
    <Facts
      layout="pairs"
      rows={list.map(({ officer, objective }) => [`→ ${nameOf(officer)}`, <Markdown text={objective} />])}
    />
  )
}

function Proposals({ list }: { list: Proposal[] }): VNode {
  return (
    <Facts
      layout="pairs"
      rows={list.map(({ title }, index) => [`${words().request.proposal} ${index + 1}`, title])}
    />
  )
}

function Post({
  who,
  tag,
  text,
  children,
}: {
  who: string[]
  tag: string
  text: string
  children?: ComponentChildren
}): VNode {
  return (
    <li>
      <header>
        <b>{who.map(nameOf).join(' → ')}</b>
        <span class="chip" data-tone={TONES[tag] ?? 'neutral'}>
          {t().tag[tag] ?? tag}
        </span>
      </header>
      <Markdown text={text} />
      {children}
    </li>
  )
}

function Debate({ level, all }: { level: MessageRow[]; all: MessageRow[] }): VNode | null {
  if (level.length === 0) return null
  return (
    <ol class="thread">
      {level.map(({ id, agent_id, content, payload }) => (
        <Post
          key={id}
          who={[agent_id]}
          tag={
            payload.round === 'ruling' || payload.round === 'agenda'
              ? payload.round
              : payload.agree
                ? 'agrees'
                : 'objects'
          }
          text={content}
        >
          {Array.isArray(payload.delegations) && <Delegations list={payload.delegations} />}
          {Array.isArray(payload.proposals) && <Proposals list={payload.proposals} />}
          <Debate level={all.filter(({ parent_id }) => parent_id === id)} all={all} />
        </Post>
      ))}
    </ol>
  )
}

function Handoff({ message }: { message: MessageRow }): VNode {
  const { from, to, step } = message.payload as { from: string; to: string; step: string }
  return <Post who={step === 'request' ? [from, to] : [message.agent_id]} tag={step} text={textOf(message)} />
}

/** The last hop is the report itself. */
function Hop({ message }: { message: MessageRow }): VNode {
  const {
    hop = 4,
    to = 'chairman',
    summary,
  } = message.payload as { hop?: number; to?: string; summary?: string }
  return <Post who={[message.agent_id, to]} tag={t().hop(hop)} text={summary ?? message.content} />
}
