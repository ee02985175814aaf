// Text from people and models, as Markdown that stays text.
import { plainText } from '../domain/excerpt.ts'

export function oneLine(text: string): string {
  return plainText(text).replaceAll(/\s+/g, ' ').trim()
}

/** One line that opens no heading, list, link, tag or comment. A short code span is left as one. */
export function inline(text: string, maxChars: number): string {
  const line = oneLine(text)
  const short = line.length > maxChars ? `${line.slice(0, maxChars - 1).replace(/\p{Cs}$/u, '')}…` : line
  const special = /((?<!`)`[^`]+`(?!`))|[\\`*[\]<~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu
  return short
    .replaceAll(special, (found, span?: string) => span ?? `\\${found}`)
    .replace(/^[#>+-]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2')
}

export function code(text: string): string {
  const line = oneLine(text)
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length))
  const [ticks, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : '']
  return ticks + pad + line + pad + ticks
}

export function list(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n')
}

export function blocks(...parts: string[]): string {
  return parts.filter(Boolean).join('\n\n')
}

/** The date in UTC, so that every host writes the same text. */
export function day(time: number): string {
  return new Date(time).toISOString().slice(0, 10)
}
