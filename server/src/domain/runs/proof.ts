// What the server has seen of a change by running things.
import { z } from 'zod'
import { ShellCommand } from '../projects/project.ts'

/** Why a task's checks need not fail without it. */
export const TaskKind = z.enum(['refactoring', 'document', 'tests'])
export type TaskKind = z.infer<typeof TaskKind>

export const Requirement = z.object({
  text: z.string().trim().min(1).max(1000),
  check: ShellCommand.nullable().default(null),
})
export type Requirement = z.infer<typeof Requirement>

export const ProofResult = z.enum(['holds', 'fails', 'skipped'])
export type ProofResult = z.infer<typeof ProofResult>

/** Each way that a proof can come out. One that fails names who has to deal with it. */
export const VERDICTS = {
  // old_tests: the commit, with the base's tests
  untouched: { result: 'holds' },
  still_pass: { result: 'holds' },
  declared: { result: 'holds' },
  old_tests_fail: { result: 'fails', goesTo: 'chairman' },
  // seen_failing: the base, with the commit's tests
  seen_failing: { result: 'holds' },
  only_missing: { result: 'holds' },
  passes_without: { result: 'fails', goesTo: 'worker' },
  refactoring: { result: 'skipped' },
  document: { result: 'skipped' },
  tests: { result: 'skipped' },
  // tests_ran: the runner's counts, against the base's
  counted: { result: 'holds' },
  uncounted: { result: 'skipped' },
  fewer_ran: { result: 'fails', goesTo: 'chairman' },
  more_skipped: { result: 'fails', goesTo: 'chairman' },
  reaches_runner: { result: 'fails', goesTo: 'chairman' },
  none_ran: { result: 'fails', goesTo: 'worker' },
  hidden_failures: { result: 'fails', goesTo: 'worker' },
  // Any of them
  allowed: { result: 'holds' },
  untried: { result: 'skipped' },
} as const satisfies Record<string, { result: ProofResult; goesTo?: 'chairman' | 'worker' }>
export type ProofVerdict = keyof typeof VERDICTS

export const Trial = z.object({
  verdict: z.enum(Object.keys(VERDICTS) as ProofVerdict[]),
  /** The check that shows it, and what that printed. */
  command: z.string().default(''),
  output: z.string().default(''),
  /** How many tests that check ran before the work, and after. */
  before: z.number().default(0),
  after: z.number().default(0),
})
export type Trial = z.infer<typeof Trial>

export const TRIAL_NAMES = ['old_tests', 'seen_failing', 'tests_ran'] as const
export type TrialName = (typeof TRIAL_NAMES)[number]

export const TaskProof = z.object({
  trials: z.record(z.enum(TRIAL_NAMES), Trial),
  /** The checks that fail without the change. */
  failing: z.array(z.string()),
  /** Existing tests that it changes with the chairman's leave. */
  changed: z.array(z.string()),
  /** Changes that the chairman has to decide on. An `id` names one version of one file. */
  questioned: z.array(z.object({ path: z.string(), id: z.string() })),
})
export type TaskProof = z.infer<typeof TaskProof>

export function trialOf(verdict: ProofVerdict, facts: Partial<Trial> = {}): Trial {
  return Trial.parse({ ...facts, verdict })
}

export function failuresFor(who: 'chairman' | 'worker', { trials }: TaskProof): Trial[] {
  return Object.values(trials).filter(({ verdict }) => {
    const rule = VERDICTS[verdict]
    return 'goesTo' in rule && rule.goesTo === who
  })
}
