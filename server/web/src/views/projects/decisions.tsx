// The chairman's standing decisions for a project.
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { ProjectRow } from '../../../../src/domain/company/rows.ts'
import { db } from '../../data/client.ts'
import { useDraft } from '../../data/draft.ts'
import { readRows } from '../../data/pages.ts'
import { type Taken, useTaken } from '../../data/answers.ts'
import { useSending } from '../../ui/sending.tsx'
import { SteadyButton } from '../../ui/SteadyButton.tsx'
import { Loaded } from '../parts/frame.tsx'
import { useReading } from '../../data/reading.ts'
import { runsMark } from '../parts/run-list.tsx'
import { t } from './words.ts'

interface Decision {
  id: number
  text: string
}

/** Realtime does not carry the table, so after a control it is read again at these times, in milliseconds. */
const LOOKS = [200, 600, 1500, 3000, 8000, 20_000]

/** The server stores a decision on one line, in one Unicode form. */
async function findDecision(project: number, typed: string): Promise<Taken<true> | undefined> {
  const bare = (text: string): string => text.normalize().replaceAll(/[\s\p{C}]/gu, '')
  return (await readDecisions(project)).some(({ text }) => bare(text) === bare(typed))
    ? { result: true }
    : undefined
}

function readDecisions(project: number, signal?: AbortSignal): Promise<Decision[]> {
  return readRows<Decision>(
    () =>
      db.from('decisions').select('id, text').eq('project_id', project).is('withdrawn_at', null).order('id'),
    signal,
  )
}

export function Decisions({ project }: { project: ProjectRow }): VNode {
  const { busy, fault, submit } = useSending()
  const [text, setText] = useDraft(`standing.${project.id}`, '')
  /** The key of the control that carries the text, which stays in the box until the server has kept it. */
  const [adding, setAdding] = useDraft<string | null>(`standing.${project.id}.sent`, null)
  const [refusal, setRefusal] = useState<string | null>(null)
  const taken = useTaken(adding, () => findDecision(project.id, text))
  useEffect(() => {
    if (!taken) return
    setAdding(null)
    if ('refusal' in taken) setRefusal(taken.refusal)
    else setText('')
  }, [taken])
  const [looks, setLooks] = useState(0)
  /** The list as it was when a control was last sent. */
  const [sent, setSent] = useState<{ ids: string } | null>(null)
  const reading = useReading((signal) => readDecisions(project.id, signal), [project.id, runsMark(), looks])
  const ids = reading.value?.map(({ id }) => id).join() ?? ''
  useEffect(() => {
    const timers = sent ? LOOKS.map((ms) => setTimeout(() => setLooks((count) => count + 1), ms)) : []
    return () => timers.forEach(clearTimeout)
  }, [sent])

  async function control(content: 'remember' | 'forget', payload: Record<string, unknown>): Promise<void> {
    setRefusal(null)
    const key = await submit({ msg_type: 'control', content, payload })
    if (!key) return
    setSent({ ids })
    if (content === 'remember') setAdding(key)
  }

  function add(event: Event): void {
    event.preventDefault()
    void control('remember', { project: project.id, text: text.trim() })
  }

  return (
    <section class="v-stack" aria-label={`${project.name}: ${t().decisions}`}>
      <h3 class="label">{t().decisions}</h3>
      <Loaded reading={reading}>
        {(decisions) =>
          decisions.length === 0 ? (
            <p>{t().noDecisions}</p>
          ) : (
            <ul class="project-decisions">
              {decisions.map((decision) => (
                <li key={decision.id}>
                  <span>{decision.text}</span>
                  <SteadyButton
                    class="button quiet"
                    aria-label={`${t().withdraw}: ${decision.text}`}
                    disabled={busy}
                    onClick={() => void control('forget', { id: decision.id })}
                  >
                    {t().withdraw}
                  </SteadyButton>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <form class="project-decide" onSubmit={add}>
        <input
          class="field"
          aria-label={t().newDecision}
          placeholder={t().example}
          maxLength={500}
          value={text}
          onInput={(event) => {
            setAdding(null)
            setText(event.currentTarget.value)
          }}
        />
        <button class="button" disabled={busy || text.trim() === ''}>
          {t().add}
        </button>
      </form>
      {fault}
      {refusal && (
        <p class="fault" role="alert">
          {refusal}
        </p>
      )}
      {!refusal && sent?.ids === ids && (
        <p class="muted" role="status">
          {t().sent}
        </p>
      )}
    </section>
  )
}
