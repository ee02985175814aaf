import { z } from 'zod'

/** The ticked and the total boxes in a project's spec and task files. */
export const Checklist = z.object({ done: z.number(), total: z.number() })
export type Checklist = z.infer<typeof Checklist>

/** What a project's own files say when a run starts. Each text is bounded, and empty when there is no file. */
export const Memory = z.object({
  notes: z.string(),
  dashboard: z.string(),
  /** For a diagnosis or a plan: what the user wrote in both files, and a few lines on the latest runs. */
  brief: z.string().optional(),
  checklist: Checklist,
})
export type Memory = z.infer<typeof Memory>
