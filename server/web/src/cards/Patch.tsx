import type { VNode } from 'preact'
import { Source } from '../ui/Command.tsx'

const LINES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' }

/** The lines of a unified diff. Prose is wrapped, where code would scroll. */
export function Patch({ lines, prose = false }: { lines: string[]; prose?: boolean }): VNode {
  return (
    <pre class={prose ? 'output diff source' : 'output diff'} tabIndex={0}>
      {lines.map((line) => (
        <span class={LINES[line.charAt(0)]}>{prose ? <Source text={`${line}\n`} /> : `${line}\n`}</span>
      ))}
    </pre>
  )
}
