import { z } from 'zod'

/** `flaky` failed once and then passed. `unverified` needs a tool that this host lacks, so it never ran. */
export const CheckOutcome = z.enum(['passed', 'flaky', 'failed', 'unverified'])
export type CheckOutcome = z.infer<typeof CheckOutcome>

/** A command's exit code, or what ended it first. */
export const Exit = z.union([z.number(), z.enum(['timeout', 'flood', 'signal', 'unstarted'])])
export type Exit = z.infer<typeof Exit>

/** `skipped` holds those that are expected to fail too. `broken` counts test files that could not be loaded. */
export const Counts = z.object({
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  broken: z.number(),
})
export type Counts = z.infer<typeof Counts>

/** What a check left in its checkout. */
export const Leftovers = z.enum(['nothing', 'caches', 'coverage', 'files'])
export type Leftovers = z.infer<typeof Leftovers>

export const CheckResult = z.object({
  command: z.string(),
  outcome: CheckOutcome,
  /** Absent when it was not run. A check that exits with 0 has failed if it rewrote the work. */
  exit: Exit.optional(),
  /** The commit's files that it changed. */
  rewrote: z.array(z.string()).optional(),
  left: Leftovers.optional(),
  /** The earlier run that ran it on the same tree. */
  from_run: z.number().optional(),
  /** Absent when no known test runner reported. */
  counts: Counts.optional(),
  /** Standard output and error together, cut to the part that matters. */
  output: z.string(),
  ms: z.number(),
})
export type CheckResult = z.infer<typeof CheckResult>

/** How a check came out before any work. */
export const Baseline = CheckResult.omit({ ms: true, left: true }).partial({ output: true })
export type Baseline = z.infer<typeof Baseline>

export const MissingTool = z.object({ command: z.string(), tool: z.string() })
export type MissingTool = z.infer<typeof MissingTool>

export const FileChange = z.object({
  path: z.string(),
  change: z.enum(['added', 'modified', 'deleted']),
  added: z.number(),
  removed: z.number(),
})
export type FileChange = z.infer<typeof FileChange>

export const FilePatch = z.object({
  path: z.string(),
  /** A unified diff. */
  patch: z.string(),
  /** Only the start of it was kept. */
  cut: z.boolean().optional(),
})
export type FilePatch = z.infer<typeof FilePatch>

export function testsRun(result: Pick<CheckResult, 'counts'> | undefined): number {
  return result?.counts ? result.counts.passed + result.counts.failed : 0
}

/** No later check can need what it left. */
export function leftNoFiles({ left }: Pick<CheckResult, 'left'>): boolean {
  return left === 'nothing' || left === 'caches'
}

export function isPass(outcome: CheckOutcome | undefined): boolean {
  return outcome === 'passed' || outcome === 'flaky'
}
