import { scriptedId } from '../stream.ts'
import type { Wire } from '../wire.ts'
import { chatPieces, chatUsage } from './chat-message.ts'
import { readChat } from './chat-request.ts'

/** Ollama's own API. It does not tell cached input from the rest. */
export const ollamaChat: Wire = {
  path: '/api/chat',
  read: readChat,
  async stream(response, request, step) {
    const send = (message: object, fields: object = {}): void => {
      const head = { model: request.model, created_at: new Date().toISOString(), done: false }
      const line = { ...head, message: { role: 'assistant', content: '', ...message }, ...fields }
      response.write(`${JSON.stringify(line)}\n`)
    }

    response.writeHead(200, { 'content-type': 'application/x-ndjson' })
    for await (const piece of chatPieces(response, step)) send(piece)
    for (const { name, input } of step.tools ?? []) {
      send({ tool_calls: [{ id: scriptedId('call'), function: { name, arguments: input } }] })
    }
    const { input, output, cacheRead, cacheWrite } = chatUsage(request, step)
    const counts = { prompt_eval_count: input + cacheRead + cacheWrite, eval_count: output }
    send({}, { done: true, done_reason: 'stop', ...counts })
    response.end()
  },
  errorBody: ({ message }) => ({ error: message }),
  pages: {
    '/api/tags': { models: [{ name: 'scripted:latest' }] },
    '/api/show': {
      capabilities: ['completion', 'tools'],
      model_info: { 'general.architecture': 'scripted', 'scripted.context_length': 131_072 },
    },
  },
}
