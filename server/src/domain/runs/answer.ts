// What a run that only answers leaves behind.
import { z } from 'zod'

/** A place that an answer names. `text` is what stands there, or null if the commit has no such line. */
export const Citation = z.object({ path: z.string(), line: z.number(), text: z.string().nullable() })
export type Citation = z.infer<typeof Citation>

/** The payload of an answer. `sources` is there when the code was read: at `commit`, which holds the `pending` changes. */
export const AnswerPayload = z.object({
  answer: z.literal(true),
  sources: z
    .object({ commit: z.string(), pending: z.array(z.number()), cited: z.array(Citation) })
    .optional(),
})
export type AnswerPayload = z.infer<typeof AnswerPayload>
export type Sources = NonNullable<AnswerPayload['sources']>

/** An earlier question, with all that the chairman wrote to its run, and its answer. */
export const Answered = z.object({ said: z.array(z.string()), answer: z.string() })
export type Answered = z.infer<typeof Answered>

/** The most lines that are quoted from one cited place. */
export const CITED_LINES = 12
