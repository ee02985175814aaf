// Mail from the chairman. What is typed stays until the server has posted it.
import type { VNode } from 'preact'
import { useEffect, useId } from 'preact/hooks'
import { draftOf } from '../../data/draft.ts'
import { useReading } from '../../data/reading.ts'
import { useTaken } from '../../data/answers.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { useSending } from '../../ui/sending.tsx'
import { SteadyButton } from '../../ui/SteadyButton.tsx'
import { PAGE_SOURCE, words } from '../../words.ts'
import { addressOf, postedAs, readAddressBook } from './address-book.ts'
import { t } from './words.ts'

interface Letter {
  isOpen: boolean
  to: string
  project: string
  text: string
  /** The key of the message, while the server has yet to take it. */
  sent: string | null
  refusal: string | null
}

const BLANK: Letter = { isOpen: false, to: '', project: '', text: '', sent: null, refusal: null }
const letter = draftOf('mail', BLANK)
const change = (fields: Partial<Letter>): void => void (letter.value = { ...letter.value, ...fields })

/** `to` fills in the recipient, unless a letter to another has been begun. */
export function WriteButton({ to, label }: { to?: string | undefined; label: string }): VNode {
  const open = (): void => change({ isOpen: true, ...(to && !letter.value.text.trim() && { to }) })
  return (
    <button class="button primary mail-write" onClick={open}>
      {label}
    </button>
  )
}

export function Writing(): VNode | null {
  const { isOpen, sent } = letter.value
  const taken = useTaken(sent, postedAs)
  useEffect(() => {
    if (!taken) return
    if ('refusal' in taken) return change({ isOpen: true, sent: null, refusal: taken.refusal })
    letter.value = BLANK
    if (isOpen) location.hash = `#/mail/${taken.result}`
  }, [taken])
  return isOpen ? <Form /> : null
}

function Form(): VNode {
  const { to, project, text, sent, refusal } = letter.value
  const { busy, fault, submit } = useSending()
  const book = useReading(readAddressBook, []).value
  const id = useId()
  const isReady = !busy && sent === null && to.trim() !== '' && text.trim() !== ''
  const close = (): void => change({ isOpen: false })
  async function send(event: Event): Promise<void> {
    event.preventDefault()
    if (!isReady) return
    const payload = { source: PAGE_SOURCE, ...(project && { project }) }
    change({
      sent: await submit({ msg_type: 'mail', agent_id: addressOf(to), content: text, payload }),
      refusal: null,
    })
  }
  return (
    <Dialog title={t().write} onClose={close}>
      <form class="decide" onSubmit={(event) => void send(event)}>
        <label>
          <span class="label">{t().to}</span>
          <input
            class="field"
            list={id}
            autocapitalize="off"
            autocomplete="off"
            maxLength={200}
            placeholder={t().toExample}
            readOnly={sent !== null}
            value={to}
            onInput={(event) => change({ to: event.currentTarget.value })}
          />
        </label>
        <datalist id={id}>
          {book?.recipients.map(({ key, name }) => (
            <option key={key} value={key} label={name} />
          ))}
        </datalist>
        {book && (book.projects.length > 0 || project) && (
          <label>
            <span class="label">{t().project}</span>
            <select
              class="field"
              disabled={sent !== null}
              value={project}
              onChange={(event) => change({ project: event.currentTarget.value })}
            >
              <option value="">{t().noProject}</option>
              {book.projects.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        )}
        <label>
          <span class="label">{t().text}</span>
          <textarea
            class="field"
            rows={6}
            readOnly={sent !== null}
            value={text}
            onInput={(event) => change({ text: event.currentTarget.value })}
          />
        </label>
        <small class="muted">{t().onlyAnswers}</small>
        {fault}
        {refusal && (
          <p class="callout plain" role="alert" data-tone="danger">
            {t().notSent} {refusal}
          </p>
        )}
        {sent !== null && (
          <p class="callout" role="status" data-tone="info">
            {t().stored}
          </p>
        )}
        <div class="actions">
          <button type="button" class="button" onClick={close}>
            {words().back}
          </button>
          {sent === null ? (
            <SteadyButton class="button primary" disabled={!isReady}>
              {t().send}
            </SteadyButton>
          ) : (
            <SteadyButton type="button" class="button" onClick={() => change({ ...BLANK, isOpen: true })}>
              {t().another}
            </SteadyButton>
          )}
        </div>
      </form>
    </Dialog>
  )
}
