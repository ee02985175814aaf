import type { VNode } from 'preact'
import { useId } from 'preact/hooks'

interface Props<Value> {
  label: string
  options: [Value, string][]
  value: Value
  onChange: (value: Value) => void
}

/** Radio buttons that look like one segmented button. */
export function Choice<Value>({ label, options, value, onChange }: Props<Value>): VNode {
  const name = useId()
  return (
    <div class="v-choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  )
}
