import type { CallRequest } from '../contract.ts'
import { imagesOf } from '../images.ts'
import { leanSchema } from '../lean-schema.ts'

/** A line for Claude Code's standard input. */
export type Input = Record<string, unknown>

export const INITIALIZE = 'initialize'

export const OFFICE_SERVER = 'echelon'

/** A hook that times out counts as having no opinion, so it is given longer than any call lasts. */
const HOOK_SECONDS = 7 * 24 * 3600

const BEFORE_REQUEST = [{ hookCallbackIds: ['next'], timeout: HOOK_SECONDS }]

export const INTERRUPT: Input = {
  type: 'control_request',
  request_id: 'interrupt',
  request: { subtype: 'interrupt' },
}

export function initialize(request: CallRequest): Input {
  const { instructions, tools, office, cwd } = request
  // Older versions name the folder only in their own prompt.
  const own = tools === 'none' ? instructions : `${instructions}\n\nYour working folder is ${cwd}.`
  return {
    type: 'control_request',
    request_id: INITIALIZE,
    request: {
      subtype: 'initialize',
      // Only those who write code need Claude Code's own long prompt about writing it.
      ...(tools === 'write' ? { appendSystemPrompt: instructions } : { systemPrompt: [own] }),
      jsonSchema: leanSchema(request.schema),
      ...(office && { sdkMcpServers: [OFFICE_SERVER] }),
      // Unlike a permission prompt, a hook also sees the commands that Claude Code takes for harmless.
      hooks: {
        PreToolUse: [{ matcher: 'Bash', hookCallbackIds: ['bash'], timeout: HOOK_SECONDS }],
        // Otherwise the next request would be on its way before an interrupt could arrive.
        PostToolBatch: BEFORE_REQUEST,
        Stop: BEFORE_REQUEST,
      },
    },
  }
}

/** Without `client_composed`, `@/file` would inline that file and `/clear` would run. */
export function prompt(request: CallRequest): Input {
  const images = imagesOf(request).map(({ type, data }) => ({
    type: 'image',
    source: { type: 'base64', media_type: type, data },
  }))
  const content = images.length > 0 ? [...images, { type: 'text', text: request.prompt }] : request.prompt
  return { type: 'user', message: { role: 'user', content }, client_composed: true }
}

export function answer(id: string, response: Record<string, unknown>): Input {
  return { type: 'control_response', response: { subtype: 'success', request_id: id, response } }
}
