import { readRequest } from '../request.ts'
import { streamMessage } from '../stream.ts'
import type { Wire } from '../wire.ts'

/** Anthropic's Messages API. */
export const messages: Wire = {
  path: '/v1/messages',
  read: readRequest,
  stream: streamMessage,
  errorBody: ({ type, message }) => ({ type: 'error', error: { type, message } }),
}
