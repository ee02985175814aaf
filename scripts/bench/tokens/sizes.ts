// Counts the characters of recorded requests.
import type { LoggedCall } from '../../rig/script.ts'

export type Sent = Pick<LoggedCall, 'kind' | 'instructions' | 'prompt' | 'schema'>

/** In the order in which a provider reads and caches them. */
export function partsOf({ schema, instructions, prompt }: Sent): [string, string, string] {
  return [JSON.stringify(schema), instructions, prompt]
}

const textOf = (call: Sent): string => partsOf(call).join('')

export function sizeOf(calls: Sent[]): number {
  return calls.reduce((sum, call) => sum + textOf(call).length, 0)
}

function commonPrefix(one: string, other: string): number {
  let length = 0
  while (length < one.length && one[length] === other[length]) length++
  return length
}

/** The share of `calls` with which some earlier request also began: one of `before`, or one of their own. */
export function unchangedShare(calls: Sent[], before: Sent[] = []): number {
  const unchanged = calls.map((call, index) =>
    Math.max(
      0,
      ...[...before, ...calls.slice(0, index)].map((one) => commonPrefix(textOf(call), textOf(one))),
    ),
  )
  return unchanged.reduce((sum, length) => sum + length, 0) / sizeOf(calls)
}
