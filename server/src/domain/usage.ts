import { z } from 'zod'

export const Usage = z.object({
  /** Input that was neither read from nor written to a cache. */
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  /** Null when the provider names no price. */
  costUsd: z.number().nullable(),
})
export type Usage = z.infer<typeof Usage>

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: null }

/** The tokens that count against a budget. */
export function countTokens(usage: Usage): number {
  return Math.round(usage.input + usage.cacheWrite + usage.output + usage.cacheRead / 10)
}

export function addCost(a: number | null, b: number | null): number | null {
  return a === null && b === null ? null : (a ?? 0) + (b ?? 0)
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    costUsd: addCost(a.costUsd, b.costUsd),
  }
}

/** About four ASCII characters make a token. A Korean syllable, like most other characters, makes one. */
export function estimateTokens(text: string): number {
  const ascii = text.replaceAll(/\P{ASCII}/gu, '').length
  return ascii / 4 + (text.length - ascii)
}
