import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { useAnswer } from '../../data/answers.ts'
import { useDraft } from '../../data/draft.ts'
import { textOf } from '../../message-text.ts'
import { useSending } from '../../ui/sending.tsx'
import { t } from './words.ts'

interface Asking {
  busy: boolean
  /** That the server has yet to answer, or why it refused. */
  status: VNode | null
  ask: (content: 'project_add' | 'project_set', payload: Record<string, unknown>) => Promise<void>
  forget: () => void
}

/** Sends a control about a project, and calls `onDone` only once the server has carried it out. */
export function useAsking(name: string, onDone?: () => void): Asking {
  const { busy, fault, submit } = useSending()
  const [asked, setAsked] = useDraft<string | null>(`asked.${name}`, null)
  const { sent, reply } = useAnswer(asked)
  const isDone = reply?.payload.done === true
  const waits = !!sent && !reply
  useEffect(() => {
    if (!isDone) return
    setAsked(null)
    onDone?.()
  }, [isDone])

  const refusal =
    reply && !isDone ? (
      <p class="fault plain" role="alert">
        {textOf(reply)}
      </p>
    ) : null
  return {
    busy: busy || waits,
    status:
      fault ??
      (waits ? (
        <p class="muted" role="status">
          {t().waits}
        </p>
      ) : (
        refusal
      )),
    async ask(content, payload) {
      setAsked(null)
      setAsked(await submit({ msg_type: 'control', content, payload }))
    },
    forget: () => setAsked(null),
  }
}
