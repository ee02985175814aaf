import type { Wire } from '../wire.ts'
import { readRequest } from './responses-request.ts'
import { streamResponse } from './responses-stream.ts'

/** OpenAI's Responses API. */
export const responses: Wire = {
  path: '/v1/responses',
  read: readRequest,
  stream: streamResponse,
  errorBody: ({ type, message }) => ({ error: { type, code: type, message } }),
}
