// Text from models, users and checks must not be able to drive the terminal.
import { stripVTControlCharacters } from 'node:util'

/** Control characters but tab and newline, and the marks that reorder text on the screen. */
const CONTROLS = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

export function clean(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROLS, '')
}

/** Spells control characters out. Stripping an escape from a command could hide a part that will run. */
export function spelledOut(text: string): string {
  return text.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

export function oneLine(text: string, limit = 100): string {
  const characters = Array.from(clean(text).replace(/\s+/g, ' ').trim())
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('')
}
