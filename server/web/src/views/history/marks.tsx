// Shows where the search words are in a text.
import type { ComponentChildren } from 'preact'

const BEFORE = 50
const LENGTH = 200

function anyOf(words: string[]): RegExp {
  const longestFirst = words.toSorted((a, b) => b.length - a.length)
  return new RegExp(
    `(${longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`,
    'iu',
  )
}

export function marked(text: string, words: string[]): ComponentChildren {
  if (words.length === 0) return text
  return text.split(anyOf(words)).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))
}

/** One line of a long text, from just before its first match. */
export function excerpt(text: string, words: string[]): string {
  const line = text.replace(/\s+/g, ' ').trim()
  const start = Math.max(0, line.search(anyOf(words)) - BEFORE)
  // A cut can leave half of an emoji.
  const part = line.slice(start, start + LENGTH).replace(/\p{Cs}/gu, '')
  return (start > 0 ? '…' : '') + part + (start + LENGTH < line.length ? '…' : '')
}
