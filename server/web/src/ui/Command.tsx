import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { dictionary } from '../i18n.ts'
import { Icon } from './Icon.tsx'

const t = dictionary({ en: { copy: 'Copy', copied: 'Copied' }, ko: { copy: '복사', copied: '복사됨' } })

/** Controls, direction marks, blanks that pass for a space, and whatever else draws nothing. */
const UNSEEN = /((?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u

function nameOf(character: string): string {
  if (character === '\n') return '↵\n'
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
}

/** What is read must be what runs, so nothing in a command or a path can hide or reorder the rest. */
export function Command({ text }: { text: string }): VNode {
  return (
    <code class="command">
      {text.split(UNSEEN).map((part, index) => (index % 2 ? <mark>{nameOf(part)}</mark> : part))}
    </code>
  )
}

/** Line breaks, tabs, and what joins an emoji. */
const ORDINARY = new Set(['\n', '\r', '\t', '\u200d', '\ufe0f'])

/** Prose that an agent will obey. Nothing in it may be hidden from the one who approves it. */
export function Source({ text }: { text: string }): VNode {
  return (
    <>
      {text
        .split(UNSEEN)
        .map((part, index) => (index % 2 && !ORDINARY.has(part) ? <mark>{nameOf(part)}</mark> : part))}
    </>
  )
}

export function CopyableCommand({ text }: { text: string }): VNode {
  const [copied, setCopied] = useState(false)
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setCopied(false),
    )
  return (
    <div class="copyable">
      <Command text={text} />
      {/* Plain HTTP has no clipboard. A tap on the text selects it there. */}
      {isSecureContext && (
        <button
          class="button quiet small"
          aria-label={copied ? t().copied : t().copy}
          onClick={copy}
          onBlur={() => setCopied(false)}
        >
          <Icon name={copied ? 'check' : 'copy'} />
        </button>
      )}
    </div>
  )
}
