// What the server has to say about a file of a task: why no commit holds it, or how one does.
import { z } from 'zod'
import { HELD_REASONS } from './left-out.ts'

export const HeldReason = z.enum(HELD_REASONS)
export type HeldReason = z.infer<typeof HeldReason>

export const FileNote = z.object({
  /** A folder ends with a slash. */
  path: z.string(),
  reason: z.enum([
    ...HeldReason.options,
    'ignored',
    'output',
    'submodule',
    'setup',
    'attachment',
    'no_submodule',
    'no_lfs',
    'filtered',
    'one_side',
  ]),
  /** A figure or a name that the reason's text quotes. Never the file's content. */
  detail: z.string(),
})
export type FileNote = z.infer<typeof FileNote>

export const HeldFile = FileNote.extend({
  /** Stands for this path, content and reason. */
  id: z.string(),
  /** No approval lets it in. Approving goes on without it. */
  never: z.boolean(),
})
export type HeldFile = z.infer<typeof HeldFile>

export const Side = z.enum(['current', 'carried'])
export type Side = z.infer<typeof Side>

/** More than this would not fit a card. */
export const MOST_NOTES = 50
