import { readFile, stat } from 'node:fs/promises'
import { MAX_ORDER_BYTES } from '../../domain/company/messages.ts'
import { Misuse } from '../../domain/problem.ts'
import { decodeText, readOrderText } from './order-text.ts'

const FILE_NAME = /^\S+\.(md|markdown|txt)$|^\.{0,2}\/\S*$/i
const SUBCOMMAND = /^(list|ls|status|resume|close|stop)( [a-z0-9]{6})?$/

/** A board's spec: the words themselves, or the text of the file that they name. Empty without any. */
export async function readSpec(words: string[]): Promise<string> {
  if (words.length === 0) return ''
  const given = words.join(' ')
  const file = await stat(given).catch(() => null)
  if (!file?.isFile()) {
    if (FILE_NAME.test(given))
      throw new Misuse(`There is no file ${given}. Give a file, or the spec as text.`)
    if (SUBCOMMAND.test(given))
      throw new Misuse(`"${given}" would be a new board's spec. Use --list, --resume ID or --close ID.`)
    return readOrderText(words)
  }
  if (file.size > MAX_ORDER_BYTES)
    throw new Misuse(`${given} holds over ${MAX_ORDER_BYTES} bytes. Give a short spec that names the file.`)
  const text = decodeText(await readFile(given), `${given} is not UTF-8 text. Save it as UTF-8.`)
  return readOrderText([text])
}
