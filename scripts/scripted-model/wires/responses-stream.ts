import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelRequest } from '../request.ts'
import type { MessageStep, ToolCall } from '../step.ts'
import { piecesOf, scriptedId, tokensIn } from '../stream.ts'

interface Output {
  begun: Record<string, unknown>
  /** The event that carries each piece of `content`. */
  event: string
  content: string
  /** The fields that the finished item adds. */
  done: Record<string, unknown>
}

/** Sends a step as the server-sent events of the Responses API. */
export async function streamResponse(
  response: ServerResponse,
  request: ModelRequest,
  step: MessageStep,
): Promise<void> {
  const send = (type: string, fields: Record<string, unknown>): void => {
    response.write(
      `event: response.${type}\ndata: ${JSON.stringify({ type: `response.${type}`, ...fields })}\n\n`,
    )
  }
  const [id, outputs] = [scriptedId('resp'), outputsOf(step)]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  send('created', { response: { id } })
  for (const [index, { begun, event, content, done }] of outputs.entries()) {
    send('output_item.added', { output_index: index, item: begun })
    for (const delta of piecesOf(content, step.slow?.characters)) {
      if (response.destroyed) return
      send(event, { output_index: index, item_id: begun.id, content_index: 0, summary_index: 0, delta })
      if (step.slow) await sleep(step.slow.everyMs)
    }
    send('output_item.done', { output_index: index, item: { ...begun, ...done } })
  }
  const { cacheRead = 0, cacheWrite = 0 } = step.usage ?? {}
  const input = (step.usage?.input ?? tokensIn(request.raw)) + cacheRead + cacheWrite
  const output = step.usage?.output ?? tokensIn(outputs.map(({ content }) => content).join(''))
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    total_tokens: input + output,
  }
  send('completed', { response: { id, usage } })
  response.end()
}

function outputsOf({ thinking, text, tools = [], reply }: MessageStep): Output[] {
  return [
    ...(thinking ? [reasoning(thinking)] : []),
    ...(text ? [message(text)] : []),
    ...tools.map(toolCall),
    ...(reply === undefined ? [] : [message(JSON.stringify(reply))]),
  ]
}

function reasoning(text: string): Output {
  return {
    begun: { type: 'reasoning', id: scriptedId('rs'), summary: [] },
    event: 'reasoning_summary_text.delta',
    content: text,
    done: { summary: [{ type: 'summary_text', text }] },
  }
}

function message(text: string): Output {
  return {
    begun: { type: 'message', id: scriptedId('msg'), role: 'assistant', content: [] },
    event: 'output_text.delta',
    content: text,
    done: { content: [{ type: 'output_text', text }] },
  }
}

/** An input with a `script` calls a custom tool, which takes plain text. */
function toolCall({ name, input }: ToolCall): Output {
  const [type, prefix, field, content] =
    typeof input.script === 'string'
      ? ['custom_tool_call', 'ctc', 'input', input.script]
      : ['function_call', 'fc', 'arguments', JSON.stringify(input)]
  return {
    begun: { type, id: scriptedId(prefix), call_id: scriptedId('call'), name, [field]: '' },
    event: `${type}_${field}.delta`,
    content,
    done: { [field]: content },
  }
}
