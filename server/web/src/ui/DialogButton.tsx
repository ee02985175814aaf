import type { VNode } from 'preact'
import { useState } from 'preact/hooks'

interface Props {
  label: string
  disabled?: boolean
  /** Draws the dialog while it is open. */
  children: (close: () => void) => VNode
}

export function DialogButton({ label, disabled = false, children }: Props): VNode {
  const [open, setOpen] = useState(false)
  return (
    <>
      <button class="button" disabled={disabled} onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && children(() => setOpen(false))}
    </>
  )
}
