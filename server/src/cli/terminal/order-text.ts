import { MAX_ORDER_BYTES } from '../../domain/company/messages.ts'
import { Misuse } from '../../domain/problem.ts'
import { warn } from './print.ts'

/** Allows for UTF-16 and CRLF, which shrink when decoded, and stops an endless pipe. */
const MAX_INPUT_BYTES = 4 * MAX_ORDER_BYTES

const TOO_LARGE = `The text is too large: it may hold ${MAX_ORDER_BYTES} bytes. Put long material in a file of the project and name the file.`

/** The words of the command line, or standard input. It refuses what the database would, so that an order in the outbox cannot be refused later. */
export async function readOrderText(words: string[]): Promise<string> {
  const given = words.join(' ')
  const raw = words.length === 0 || given === '-' ? await readInput() : given
  const text = raw.replaceAll('\r\n', '\n').trim()
  if (!/[^\s\p{Cc}\u200b]/u.test(text)) {
    throw new Misuse('The text is empty. Give it as an argument or on standard input.')
  }
  if (text.includes('\0')) throw new Misuse('The input holds NUL bytes, so it is not text. Save it as UTF-8.')
  if (Buffer.byteLength(text) > MAX_ORDER_BYTES) throw new Misuse(TOO_LARGE)
  return text
}

async function readInput(): Promise<string> {
  if (process.stdin.isTTY) warn('Type the text, then Ctrl-D on a line of its own.', 'dim')
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_INPUT_BYTES) throw new Misuse(TOO_LARGE)
    chunks.push(chunk)
  }
  return decodeText(
    Buffer.concat(chunks),
    'Standard input is not UTF-8 text. Convert it first, with iconv for example.',
  )
}

export function decodeText(bytes: Buffer, refusal: string): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch (cause) {
    throw new Misuse(refusal, { cause })
  }
}
