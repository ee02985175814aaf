// Types the tutorial's commands, and compares what they print with what the page shows.
import { type Block, readPage } from '../rig/markdown.ts'
import { LAN_ADDRESS, type Reader } from './reader.ts'

export interface Step {
  commands: string[]
  /** The blocks that show what they print. */
  shown: Block[]
}

export function tutorialSteps(): Step[] {
  const steps: (Step & { isRun: boolean })[] = []
  for (const block of readPage('docs/tutorial.md').blocks) {
    const isRun = !block.note.startsWith('not run')
    if (block.language === 'sh') steps.push({ commands: block.text.split('\n'), shown: [], isRun })
    else steps.at(-1)?.shown.push(block)
  }
  return steps.filter(({ isRun }) => isRun)
}

/** Gives what was printed, with the home folder and the addresses that the page uses. */
export async function takeStep(reader: Reader, { commands }: Step): Promise<string> {
  let printed = ''
  for (const line of commands) printed += await reader.type(line)
  return printed
    .replaceAll(reader.home, '/home/you')
    .replaceAll(LAN_ADDRESS, '192.168.0.12')
    .replaceAll(`:${new URL(reader.server.url).port}`, ':7420')
}

/** What differs from one run to the next: a commit or a token, a time, and any other number. */
const VARYING = /\b[0-9a-f]{7,}\b|\b\d[\d.]* (ms|s|min)( \d+ s)?\b|\d+([.,]\d+)*/g

const general = (text: string): string => text.replaceAll(VARYING, '#').replaceAll(/ +/g, ' ').trim()

/** The lines of a block that were not printed. `…` stands for anything. */
export function linesNotPrinted({ text }: Pick<Block, 'text'>, printed: string): string[] {
  const lines = printed.split('\n').map(general)
  return text.split('\n').filter((line) => {
    const parts = general(line).split('…')
    const pattern = new RegExp(`^${parts.map((part) => RegExp.escape(part)).join('.*')}$`)
    return !lines.some((one) => pattern.test(one))
  })
}
