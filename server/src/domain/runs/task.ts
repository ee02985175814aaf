import { z } from 'zod'
import { Checklist } from '../projects/memory.ts'
import { CheckResult, FileChange } from './check.ts'
import { FileNote, HeldFile } from './file-note.ts'
import { Launch } from './launch.ts'
import { TaskProof, Trial } from './proof.ts'
import { Action, TaskSpec } from './replies.ts'

/** What a task needs next. */
export const Stage = z.enum(['pending', 'work', 'check', 'evaluate', 'merge', 'merged'])
export type Stage = z.infer<typeof Stage>

/** Why a task went back to its worker. */
export const Setback = z.discriminatedUnion('cause', [
  z.object({ cause: z.literal('empty') }),
  z.object({
    cause: z.literal('checks'),
    /** On the task's own commit, on its merge with other tasks, or on the run's final commit. */
    on: z.enum(['task', 'merge', 'final']),
    failed: z.array(CheckResult),
  }),
  z.object({ cause: z.literal('evaluator'), findings: z.array(z.string()) }),
  /** A worker that writes documents changed other files. */
  z.object({ cause: z.literal('paths'), files: z.array(z.string()) }),
  /** `files` are changes that the chairman has refused. */
  z.object({ cause: z.literal('proof'), trials: z.array(Trial), files: z.array(z.string()) }),
  z.object({ cause: z.literal('held'), files: z.array(HeldFile) }),
  /** Source files that git ignores, and changes inside submodules. */
  z.object({ cause: z.literal('left_out'), files: z.array(FileNote) }),
  /** Git's index has these paths unmerged, and the worker has not settled them. */
  z.object({ cause: z.literal('conflict'), files: z.array(z.string()) }),
])
export type Setback = z.infer<typeof Setback>

/** A task's commit `work`, merged onto the run's head or onto the merge before it, and not yet landed. */
export const Merge = z.object({
  /** The task's key. */
  task: z.number(),
  work: z.string(),
  onto: z.string(),
  commit: z.string(),
  /** No further merge is added before this one is checked. */
  checkNow: z.boolean().optional(),
  /** The results on `commit`, where they fail this task or one before it. */
  failedWith: z.array(CheckResult).optional(),
})
export type Merge = z.infer<typeof Merge>

export const Task = z.object({
  /** Unique within the run and chosen by code, so it is safe in paths. A replanned task gets a new one. */
  key: z.number(),
  spec: TaskSpec,
  domain: z.string(),
  leader: z.string(),
  worker: z.string(),
  stage: Stage,

  /** The commit its worktree starts from. */
  base: z.string().nullable(),
  /** Earlier work to merge into the worktree, after `base` has moved on. */
  carry: z.string().nullable(),
  /** What `carry` stood on, when it is a whole run's or change's work. */
  carryFrom: z.string().nullable(),
  /** Its first commit in the run's head. `order` rises with each task that lands. */
  landed: z.object({ commit: z.string(), order: z.number() }).nullable(),
  /** The worker's latest result: one commit on top of `base`. */
  commit: z.string().nullable(),
  files: z.array(FileChange),
  /** What the server has to say about files, each from the worktree on `base`. */
  notes: z.array(FileNote.extend({ base: z.string().nullable() })),
  /** The ids of held files and changed tests that the chairman has let in, and of those that stay out. */
  approved: z.array(z.string()),
  declined: z.array(z.string()),
  summary: z.string(),
  /** Its commit's message, as the worker wrote it. */
  message: z.string().default(''),
  /** The project's checklist at `commit`, where the task may have changed it. */
  checklist: Checklist.nullable(),
  actions: z.array(Action),
  /** The checks of `commit`. */
  results: z.array(CheckResult),
  /** Checks of others that failed on the final commit and that this task must now repair. */
  repairs: z.array(z.string()),
  setback: Setback.nullable(),
  proof: TaskProof.nullable().default(null),
  /** It has gone back to its worker because nothing proved it. */
  wasUnproved: z.boolean().default(false),
  launch: Launch.nullable().default(null),
  /** The evaluator's. `blocked`: it refused the work with this one. */
  findings: z.array(z.object({ text: z.string(), blocked: z.boolean() })).default([]),

  /** The current allowance. A superior's retry starts these again. */
  budget: z.number(),
  spent: z.number(),
  fixes: z.number(),
  conflicts: z.number(),

  tokens: z.number(),
  autoFixes: z.number(),
})
/** `stage` changes only through pipeline/tasks/stages.ts. */
export type Task = Omit<z.infer<typeof Task>, 'stage'> & { readonly stage: Stage }
