import { z } from 'zod'
import { ShellCommand } from '../projects/project.ts'

const Line = z.string().trim().min(1).max(5000)

export const Diagnosis = z.object({
  whys: z
    .array(
      z.object({
        why: Line,
        because: Line,
        evidence: z.object({ kind: z.enum(['log', 'code', 'reproduction']), text: Line }),
      }),
    )
    .length(5),
  cause: Line,
})
export type Diagnosis = z.infer<typeof Diagnosis>

/** Only a `structural` remedy can be chosen. */
export const Remedy = z.object({
  title: z.string().trim().min(1).max(300),
  how: Line,
  kind: z.enum(['structural', 'prompt', 'model', 'vendor_setting', 'timeout']),
})
export type Remedy = z.infer<typeof Remedy>

const Test = z.object({ pass: z.boolean(), why: Line })

export const FourTests = z.object({
  no_compromise: Test,
  concedes_no_requirement: Test,
  removes_root_cause: Test,
  not_only_the_symptom: Test,
})

/** What the chosen remedy must take care of. It goes to whoever plans, makes or judges the fix. */
export const Caveat = z.string().trim().max(5000).nullish()

/** How the server is to see that the defect is gone. Where a part is null, its `why_no_…` says why. */
export const FixProof = z.object({
  regression: z
    .object({
      task: z.string(),
      command: ShellCommand,
      files: z.array(z.string().min(1)).min(1).max(20),
    })
    .nullable(),
  why_no_regression: z.string().max(5000).default(''),
  typecheck: ShellCommand.nullable(),
  why_no_typecheck: z.string().max(5000).default(''),
})
export type FixProof = z.infer<typeof FixProof>

export const Bugfix = z.object({
  diagnosis: Diagnosis.extend({ post: z.number() }).nullable(),
  remedies: z.array(Remedy.extend({ by: z.string() })),
  /** Remedies that were chosen and failed a test, with why. */
  refused: z.array(z.string()),
  chosen: Remedy.extend({ tests: FourTests, caveat: Caveat }).nullable(),
  proof: FixProof.nullable(),
  /** The server has seen the regression test fail without the fix. */
  seenFailing: z.boolean(),
})
export type Bugfix = z.infer<typeof Bugfix>

/** What the plan card and the report show. */
export const BugfixFacts = z.object({
  cause: z.string(),
  remedy: z.string(),
  proof: FixProof,
  seen_failing: z.boolean(),
})
export type BugfixFacts = z.infer<typeof BugfixFacts>
