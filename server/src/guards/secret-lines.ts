// Masks secrets in text that arrives a line at a time.
import { plainText } from '../domain/excerpt.ts'
import { MASK, redactor } from './secrets.ts'

const KEY_BEGINS = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/
const KEY_ENDS = '-----END '
/** A line of a key may follow a time or a diff's plus. Its last line is short. */
const KEY_TEXT = /[A-Za-z\d+/=]{16}[A-Za-z\d+/=]*|^\s*[A-Za-z\d+/=]{4,15}$/g
/** More than the longest key has. After that, its end is taken to have been cut off. */
const KEY_LINES = 200

/** A word that may yet turn out to be a token, or a URL with a password. */
const TOKEN_LIKE = /[A-Za-z\d]{16}|(?=[A-Za-z]{0,7}\d)(?=\d{0,7}[A-Za-z])[A-Za-z\d]{8}|:\/\/[^/]*:[^/]*$/
const UNFINISHED_ESCAPE = /\p{Cc}\[[\d;]*$/u
/** A shorter start of a secret gives nothing away. */
const SHORTEST_START = 4

export interface LineMasker {
  /** Gives the next line as plain text. */
  line(text: string): string
  /** The part of an unfinished line that is safe to show, whatever follows. */
  start(text: string): string
  /** Takes note of lines that nobody will see, since a private key may begin in them. */
  skip(text: string): void
}

export interface Masking {
  whole: (text: string) => string
  /** A masker remembers being inside a private key, so each stream needs its own. */
  openLines: () => LineMasker
}

export function maskingOf(known: string[]): Masking {
  const secrets = [...known, ...known.flatMap((secret) => (secret.includes('\n') ? linesOf(secret) : []))]
  const redact = redactor(secrets)

  /** Masked twice, because a colour may stand just before a secret, or inside it. */
  function maskPlain(text: string): string {
    const masked = redact(text)
    const plain = plainText(masked)
    return plain === masked ? plain : redact(plain)
  }

  function openLines(): LineMasker {
    let keyLines = 0
    function noteKey(text: string): void {
      const last = text.slice(Math.max(0, text.lastIndexOf('-----BEGIN ')))
      if (last.includes(KEY_ENDS)) keyLines = 0
      else if (KEY_BEGINS.test(last)) keyLines = KEY_LINES
    }
    return {
      line(text) {
        const isInKey = keyLines > 0
        if (isInKey) keyLines -= 1
        noteKey(text)
        return isInKey || keyLines > 0 ? maskPlain(text).replace(KEY_TEXT, MASK) : maskPlain(text)
      },
      start(text) {
        if (keyLines > 0 || KEY_BEGINS.test(text)) return ''
        const masked = maskPlain(text.replace(UNFINISHED_ESCAPE, ''))
        const word = masked.slice(masked.lastIndexOf(' ') + 1)
        const doubtful = secrets.map((secret) => overlap(masked, secret))
        return masked.slice(0, masked.length - Math.max(TOKEN_LIKE.test(word) ? word.length : 0, ...doubtful))
      },
      skip: noteKey,
    }
  }
  return { whole: redact, openLines }
}

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim())

/** How much of the start of `secret` the text ends with. */
function overlap(text: string, secret: string): number {
  for (let length = Math.min(text.length, secret.length); length >= SHORTEST_START; length--)
    if (text.endsWith(secret.slice(0, length))) return length
  return 0
}
