// Shows what would leave, and sends it once the chairman agrees.
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import type {
  Leaving,
  PrAnswer,
  PrPayload,
  PullRequestRow,
} from '../../../src/domain/projects/pull-request.ts'
import { PR_WORDS } from '../../../src/domain/text/pull-request.ts'
import { useAnswer } from '../data/answers.ts'
import { db } from '../data/client.ts'
import { rowsOf } from '../data/pages.ts'
import { useReading } from '../data/reading.ts'
import { dictionary, language } from '../i18n.ts'
import { textOf } from '../message-text.ts'
import { Source } from '../ui/Command.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Fold } from '../ui/Fold.tsx'
import { useSending } from '../ui/sending.tsx'
import { SteadyButton } from '../ui/SteadyButton.tsx'
import { words } from '../words.ts'
import { PullRequestLink } from './PullRequestLink.tsx'

const ROUNDS = [0, 1, 3, 5]

const t = dictionary({
  en: {
    title: 'Pull request',
    asking: 'Asking the remote…',
    pushing: 'Checking and pushing…',
    text: 'Its title and text',
    rounds: 'When CI fails or a reviewer comments',
    round: (count: number) => (count === 0 ? 'Ask me each time' : `Fix and push, up to ${count}×`),
    open: 'Push and open',
    push: 'Push',
    save: 'Save',
    current: 'The remote has this revision.',
  },
  ko: {
    title: '풀 리퀘스트',
    asking: '원격 저장소를 확인하는 중…',
    pushing: '검사하고 푸시하는 중…',
    text: '제목과 본문',
    rounds: 'CI가 실패하거나 리뷰가 달리면',
    round: (count) => (count === 0 ? '매번 묻기' : `최대 ${count}번 수정해 푸시`),
    open: '푸시하고 열기',
    push: '푸시',
    save: '저장',
    current: '원격 저장소에 이 리비전이 있습니다.',
  },
})

export function PullRequestDialog({ run, onClose }: { run: number; onClose: () => void }): VNode {
  const { fault, submit } = useSending()
  const [key, setKey] = useState<string | null>(null)
  // Null leaves the rounds as they are.
  const [rounds, setRounds] = useState<number | null>(null)
  async function ask(payload: Partial<PrPayload>): Promise<void> {
    setKey(null)
    setKey(await submit({ msg_type: 'control', content: 'pr', run_id: run, payload }))
  }
  useEffect(() => void ask({ preview: true }), [run])

  const { sent, reply } = useAnswer(key)
  const { done, leaving, url } = (reply?.payload ?? {}) as Partial<PrAnswer>
  const offered = done ? null : leaving
  const action = offered && actionFor(offered, rounds)
  return (
    <Dialog title={t().title} onClose={onClose}>
      <p class={reply?.msg_type === 'alert' ? 'fault plain' : 'plain'} role="status">
        {reply
          ? newsOf(reply, Boolean(offered))
          : !fault && (sent?.payload.agreed ? t().pushing : t().asking)}
      </p>
      {fault}
      {offered && <WhatLeaves leaving={offered} />}
      {reply && <PullRequestLink message={reply} />}
      {offered && (offered.opens || url) && <Rounds run={run} chosen={rounds} onChoose={setRounds} />}
      <div class="actions">
        <SteadyButton class="button" onClick={onClose}>
          {words().back}
        </SteadyButton>
        {action && (
          <SteadyButton class="button primary" onClick={() => void ask({ agreed: offered.id, rounds })}>
            {action}
          </SteadyButton>
        )}
      </div>
    </Dialog>
  )
}

function actionFor({ opens, commits }: Leaving, rounds: number | null): string | null {
  if (opens) return t().open
  if (commits.length > 0) return t().push
  return rounds === null ? null : t().save
}

/** An offer is drawn below. A refusal comes with one only when what was agreed to has changed. */
function newsOf(reply: MessageRow, hasOffer: boolean): string | null {
  if (!hasOffer) return textOf(reply)
  return reply.msg_type === 'alert' ? PR_WORDS[language.value].movedSince : null
}

interface RoundsProps {
  run: number
  chosen: number | null
  onChoose: (count: number) => void
}

function Rounds({ run, chosen, onChoose }: RoundsProps): VNode | null {
  const { value: rows } = useReading(
    () => rowsOf<Pick<PullRequestRow, 'rounds'>>(db.from('pull_requests').select('rounds').eq('run_id', run)),
    [run],
  )
  if (!rows) return null
  const left = rows[0]?.rounds ?? 0
  return (
    <label>
      <span class="label">{t().rounds}</span>
      <select
        class="field"
        value={chosen ?? left}
        onChange={({ currentTarget }) => onChoose(Number(currentTarget.value))}
      >
        {[...new Set([...ROUNDS, left])]
          .toSorted((a, b) => a - b)
          .map((count) => (
            <option key={count} value={count}>
              {t().round(count)}
            </option>
          ))}
      </select>
    </label>
  )
}

function WhatLeaves({ leaving }: { leaving: Leaving }): VNode {
  const say = PR_WORDS[language.value]
  const { opens, commits, more } = leaving
  if (commits.length === 0 && !opens) return <p>{t().current}</p>
  return (
    <>
      <p class="plain">
        {say.push(leaving)} {opens && say.opens(opens.repository, opens.base)}
      </p>
      <ul class="change-titles">
        {commits.map(({ id, subject, of }) => (
          <li key={id} class="plain">
            <code>{id.slice(0, 7)}</code> <Source text={subject} /> {say.of[of] && <b>({say.of[of]})</b>}
          </li>
        ))}
        {more > 0 && <li>{say.more(more)}</li>}
      </ul>
      {opens && (
        <Fold summary={t().text}>
          <pre class="output" tabIndex={0}>
            <Source text={`${opens.title}\n\n${opens.body}`} />
          </pre>
        </Fold>
      )}
    </>
  )
}
