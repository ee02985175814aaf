import { stripVTControlCharacters } from 'node:util'

/** Also drops lone control characters, because an escape sequence may be split between two deltas. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '')
}
