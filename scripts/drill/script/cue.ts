// Calls overlap, so the script finds its place from what a request holds, never from the order of requests.
import { type CallKind, Replies, replySchema } from '../../../server/src/domain/runs/replies.ts'
import type { ModelRequest } from '../../scripted-model/request.ts'

export interface Cue extends Pick<ModelRequest, 'prompt' | 'toolResults'> {
  kind: CallKind
  agent: string
}

export function readCue({ prompt, schema, toolResults }: ModelRequest): Cue {
  const fields = Object.keys(schema?.properties ?? {})
  // A call's schema leaves out the optional fields that it has no use for.
  const kind = (Object.keys(Replies) as CallKind[]).find(
    (candidate) =>
      fields.every((field) => field in Replies[candidate].shape) &&
      (replySchema(candidate).required as string[]).every((field) => fields.includes(field)),
  )
  const agent = /^You are .* \(([\w-]+)\)(, on run|, working in|\. Fenced)/m.exec(prompt)?.[1]
  if (!kind || !agent) throw new Error(`The drill has no line for: ${prompt.slice(0, 200)}`)
  return { kind, agent, prompt, toolResults }
}
