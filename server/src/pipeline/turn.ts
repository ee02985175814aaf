import type { MessageType } from '../domain/messages.ts'
import type { Run } from '../domain/run.ts'
import type { Effect } from './effects.ts'

/** A handler's view of one transition: a draft of the run to change, and the effects asked for so far. */
export interface Turn {
  run: Run
  effects: Effect[]
}

interface Message {
  from: string
  type: MessageType
  content: string
  payload?: Record<string, unknown>
  parent?: number | undefined
}

export function nextId(run: Run): number {
  run.serial += 1
  return run.serial
}

/** Returns the post's id. */
export function post(turn: Turn, { payload = {}, parent, ...message }: Message): number {
  const id = nextId(turn.run)
  turn.effects.push({
    type: 'post',
    post: { id, parent: parent ?? null, ...message, payload: plain(payload) },
  })
  return id
}

/** Effects outlive the draft, so they hold copies of its parts. */
export function plain<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value
}
