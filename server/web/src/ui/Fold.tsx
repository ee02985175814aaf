import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { Icon } from './Icon.tsx'

interface Props {
  summary: ComponentChildren
  children: ComponentChildren
  open?: boolean
  class?: string
}

/** A disclosure whose content is made, and so fetched, only while it is open. */
export function Fold({ summary, children, open: initially = false, class: name = '' }: Props): VNode {
  const [open, setOpen] = useState(initially)
  return (
    <details class={`fold ${name}`} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {summary}
        <Icon name="next" />
      </summary>
      {open && <div class="fold-body">{children}</div>}
    </details>
  )
}
