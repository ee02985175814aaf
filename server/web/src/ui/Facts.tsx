import type { ComponentChildren, VNode } from 'preact'

/** Labelled values. A row with no value is left out. */
export function Facts({
  rows,
  layout,
}: {
  rows: [string, ComponentChildren][]
  layout: 'figures' | 'pairs'
}): VNode {
  return (
    <dl class={layout}>
      {rows
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt class="label">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  )
}
