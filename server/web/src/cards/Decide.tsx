import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Verdict } from '../../../src/domain/messages.ts'
import { dictionary } from '../i18n.ts'
import { submitOnEnter } from '../ui/enter.ts'
import { useSending } from '../ui/sending.tsx'
import { words } from '../words.ts'

const t = dictionary({
  en: { revise: 'What should change?', reject: 'Why? (optional)', budget: 'New budget in tokens (optional)' },
  ko: { revise: '무엇을 바꿀까요?', reject: '이유 (선택)', budget: '새 토큰 예산 (선택)' },
})

/** The buttons' words. With `budget`, an approval may name a figure, and with `remark` carry a note. */
export interface Choices {
  approve: string
  revise?: string
  reject: string
  budget?: boolean
  remark?: string
}

interface Props {
  request: number
  choices: Choices
  /** A further button. */
  children?: ComponentChildren
}

export function Decide({ request, choices, children }: Props): VNode {
  const { busy, fault, submit } = useSending()
  // A revision needs words, and a rejection cannot be undone, so both take a second step.
  const [step, setStep] = useState<'revise' | 'reject' | null>(null)
  const [note, setNote] = useState('')
  const [budget, setBudget] = useState('')
  const [remark, setRemark] = useState('')
  const box = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => {
    box.current?.focus()
    box.current?.form?.scrollIntoView({ block: 'nearest' })
  }, [step])
  const ready = !busy && (step !== 'revise' || note.trim() !== '')

  function decide(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault()
    if (!ready) return
    const content: Verdict = step ?? 'approve'
    const payload = step
      ? { note: note.trim() || null }
      : { budget_tokens: Number(budget) || null, note: remark.trim() || null }
    // The buttons are about to go, and the focus must not go with them.
    const entry = event.currentTarget.closest<HTMLElement>('[data-entry]')
    void submit({ msg_type: 'decision', parent_id: request, content, payload }).then(
      (stored) => stored && entry?.focus({ preventScroll: true }),
    )
  }

  return (
    <form class="decide" onSubmit={decide}>
      {step && (
        <label>
          <span class="label">{t()[step]}</span>
          <textarea
            ref={box}
            class="field"
            rows={2}
            value={note}
            onInput={(event) => setNote(event.currentTarget.value)}
            onKeyDown={submitOnEnter}
          />
        </label>
      )}
      {!step && choices.budget && (
        <label>
          <span class="label">{t().budget}</span>
          <input
            class="field"
            type="number"
            min={1}
            step={1}
            value={budget}
            onInput={(event) => setBudget(event.currentTarget.value)}
          />
        </label>
      )}
      {!step && choices.remark && (
        <textarea
          class="field"
          rows={1}
          aria-label={choices.remark}
          placeholder={choices.remark}
          value={remark}
          onInput={(event) => setRemark(event.currentTarget.value)}
        />
      )}
      {fault}
      {step ? (
        <div key="second" class="actions">
          <button type="button" class="button quiet" onClick={() => setStep(null)}>
            {words().back}
          </button>
          <button class={`button ${step === 'reject' ? 'danger' : 'primary'}`} disabled={!ready}>
            {choices[step]}
          </button>
        </div>
      ) : (
        <div key="first" class="actions">
          <button type="button" class="button quiet" disabled={busy} onClick={() => setStep('reject')}>
            {choices.reject}
          </button>
          {choices.revise && (
            <button type="button" class="button" disabled={busy} onClick={() => setStep('revise')}>
              {choices.revise}
            </button>
          )}
          {children}
          <button class="button primary" disabled={busy}>
            {choices.approve}
          </button>
        </div>
      )}
    </form>
  )
}
