// Codex states its figures only when a response is whole. Until then, what has been sent and seen is estimated.
import { NO_USAGE, type Usage, estimateTokens } from '../../domain/usage.ts'
import type { TokenUsage } from './protocol.ts'

/** Each function that returns a `Usage` returns what was spent since the last one did. */
export interface Meter {
  /** Text that the next response will have read. */
  sent(text: string): void
  /** The model has begun to answer, or has said this much more. */
  heard(text: string): Usage
  /** Figures from before this call. */
  recall(figures: TokenUsage): void
  settle(figures: TokenUsage): Usage
  /** The size that the conversation has reached, in tokens. */
  size(): number
}

export function startMeter(isNew: boolean): Meter {
  let total = isNew ? 0 : undefined
  let size = 0
  let unread = 0
  let said = 0
  /** For the response under way. */
  let estimate: Usage | undefined

  function replaceEstimate(next: Usage | undefined, by: Usage): Usage {
    const { input, output, cacheRead, cacheWrite } = estimate ?? NO_USAGE
    estimate = next
    return {
      input: by.input - input,
      output: by.output - output,
      cacheRead: by.cacheRead - cacheRead,
      cacheWrite: by.cacheWrite - cacheWrite,
      costUsd: null,
    }
  }

  function recall(figures: TokenUsage): void {
    total = figures.total.totalTokens
    size = figures.last.totalTokens
  }

  return {
    recall,
    sent(text) {
      unread += estimateTokens(text)
    },
    heard(text) {
      const begun = estimate ?? { ...NO_USAGE, input: Math.ceil(unread), cacheRead: size }
      if (!estimate) [unread, said] = [0, 0]
      said += estimateTokens(text)
      const next = { ...begun, output: Math.ceil(said) }
      return replaceEstimate(next, next)
    },
    settle(figures) {
      // Codex repeats its last figures when it hears of a rate limit.
      const repeated = total === undefined ? !estimate : total === figures.total.totalTokens
      recall(figures)
      if (repeated) return NO_USAGE
      const { inputTokens, outputTokens: output, ...rest } = figures.last
      const { cachedInputTokens: cacheRead, cacheWriteInputTokens: cacheWrite } = rest
      const input = inputTokens - cacheRead - cacheWrite
      return replaceEstimate(undefined, { input, output, cacheRead, cacheWrite, costUsd: null })
    },
    size: () => size + (estimate ? estimate.input + estimate.output : 0),
  }
}
