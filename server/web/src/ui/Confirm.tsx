import type { ComponentChildren, VNode } from 'preact'
import type { Draft } from '../data/send.ts'
import { words } from '../words.ts'
import { Dialog } from './Dialog.tsx'
import { useSending } from './sending.tsx'

interface Props {
  title: string
  action: string
  look: 'danger' | 'primary'
  draft: Draft
  onClose: () => void
  children: ComponentChildren
}

/** Asks before it sends, and stays open if sending fails. */
export function Confirm({ title, action, look, draft, onClose, children }: Props): VNode {
  const { busy, fault, submit } = useSending()
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      {fault}
      <div class="actions">
        <button class="button" onClick={onClose}>
          {words().back}
        </button>
        <button
          class={`button ${look}`}
          disabled={busy}
          onClick={() => void submit(draft).then((stored) => stored && onClose())}
        >
          {action}
        </button>
      </div>
    </Dialog>
  )
}
