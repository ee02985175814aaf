import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { messageOf } from '../../server/src/domain/problem.ts'
import { type ModelRequest, readRequest } from './request.ts'
import type { ErrorStep, Step } from './step.ts'
import { streamMessage } from './stream.ts'

export type Respond = (request: ModelRequest) => Step | Promise<Step>

export interface ScriptedModel {
  url: string
  /** Every request for a message, in the order they came. */
  requests: ModelRequest[]
  close(): Promise<void>
}

const LABEL = 'This is a scripted model for tests and the drill. No real model is behind it.'

/** Serves the Anthropic Messages API on loopback, with a script in place of a model. */
export async function startScriptedModel(respond: Respond): Promise<ScriptedModel> {
  const requests: ModelRequest[] = []

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('server', 'scripted-model')
    if (incoming.method !== 'POST' || incoming.url?.split('?')[0] !== '/v1/messages') {
      return sendError(response, { status: 404, type: 'not_found_error', message: LABEL })
    }
    const request = readRequest(await text(incoming), incoming.headers)
    requests.push(request)
    const step = await respond(request)
    return 'error' in step ? sendError(response, step.error) : streamMessage(response, request, step)
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) => {
      // Unlike a 400, a 406 is not retried, so a mistake in a script shows at once as the call's failure.
      const message = `The scripted model's script failed: ${messageOf(error)}`
      sendError(response, { status: 406, type: 'invalid_request_error', message })
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}

function sendError(response: ServerResponse, { status, type, message, headers }: ErrorStep['error']): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(JSON.stringify({ type: 'error', error: { type, message } }))
}
