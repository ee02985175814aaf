// What stands under an answer: the lines that it cites, and the step that makes it a change.
import type { VNode } from 'preact'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import type { AnswerPayload, Sources } from '../../../src/domain/runs/answer.ts'
import { ANSWER_WORDS, doubtAbout, placeOf, readAt } from '../../../src/domain/text/answer.ts'
import { messagesById } from '../data/messages.ts'
import { dictionary, language } from '../i18n.ts'
import { Fold } from '../ui/Fold.tsx'
import { useSending } from '../ui/sending.tsx'
import { SteadyButton } from '../ui/SteadyButton.tsx'

const t = dictionary({
  en: { cited: (count: number) => `Cited lines (${count})`, implement: 'Make it a change' },
  ko: { cited: (count) => `인용한 줄 (${count})`, implement: '변경으로 진행' },
})

export function AnswerFooter({ message }: { message: MessageRow }): VNode | null {
  const { answer, sources } = message.payload as Partial<AnswerPayload>
  if (!answer) return null
  return (
    <>
      {sources && <CitedLines sources={sources} />}
      <p class="muted">{ANSWER_WORDS[language.value].unchanged}</p>
      <Implement answer={message.id} />
    </>
  )
}

function CitedLines({ sources }: { sources: Sources }): VNode {
  const doubt = doubtAbout(language.value, sources)
  const found = sources.cited.filter(({ text }) => text)
  return (
    <>
      {doubt && <p class="fault">{doubt}</p>}
      {found.length > 0 && (
        <Fold summary={t().cited(found.length)}>
          {found.map((citation) => (
            <pre class="output" tabIndex={0} key={placeOf(citation)}>
              <b>{placeOf(citation)}</b>
              {`\n${citation.text}`}
            </pre>
          ))}
        </Fold>
      )}
      <p class="muted">{readAt(language.value, sources)}</p>
    </>
  )
}

function Implement({ answer }: { answer: number }): VNode | null {
  const { busy, fault, submit } = useSending()
  const isOrdered = [...messagesById.value.values()].some(
    ({ parent_id, payload }) => parent_id === answer && payload.wants === 'change',
  )
  const content = ANSWER_WORDS[language.value].implement
  const order = (): void =>
    void submit({ msg_type: 'user_message', parent_id: answer, content, payload: { wants: 'change' } })
  return isOrdered ? null : (
    <div>
      <SteadyButton class="button" type="button" disabled={busy} onClick={order}>
        {t().implement}
      </SteadyButton>
      {fault}
    </div>
  )
}
