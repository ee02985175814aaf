import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelRequest } from '../request.ts'
import type { MessageStep, StepUsage } from '../step.ts'
import { piecesOf, tokensIn } from '../stream.ts'

/** In a chat API the reply is the message's whole text, so a step that has one sends its `text` as thinking. */
export async function* chatPieces(
  response: ServerResponse,
  { thinking = '', text = '', reply, slow }: MessageStep,
): AsyncGenerator<{ thinking?: string; content?: string }> {
  const parts =
    reply === undefined
      ? { thinking, content: text }
      : { thinking: thinking + text, content: JSON.stringify(reply) }
  for (const [kind, whole] of Object.entries(parts)) {
    for (const piece of whole ? piecesOf(whole, slow?.characters) : []) {
      if (response.destroyed) return
      yield { [kind]: piece }
      if (slow) await sleep(slow.everyMs)
    }
  }
}

export function chatUsage(
  request: ModelRequest,
  { thinking, text, tools, reply, usage }: MessageStep,
): StepUsage {
  const output = tokensIn(JSON.stringify([thinking, text, tools, reply].filter(Boolean)))
  return { input: tokensIn(request.raw), output, cacheRead: 0, cacheWrite: 0, ...usage }
}
