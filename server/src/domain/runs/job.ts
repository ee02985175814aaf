import { z } from 'zod'
import { Wanted } from '../agents/staffing.ts'
import { CheckResult } from './check.ts'
import { Replies } from './replies.ts'

const agent = z.string()
/** A task's `key`. */
const task = z.number()

/** Each kind of reply has a call. These have more fields than `agent`, or belong to no run. */
const NOT_PLAIN = ['debate', 'plan', 'work', 'evaluate', 'report', 'andon', 'mail'] as const

/** A step that an agent carries out: one model call. */
export const Call = z.discriminatedUnion('kind', [
  z.object({ kind: z.object(Replies).keyof().exclude(NOT_PLAIN), agent }),
  z.object({ kind: z.literal('debate'), agent, round: z.enum(['opinion', 'rebuttal']) }),
  z.object({ kind: z.literal('plan'), agent, domain: z.string() }),
  z.object({ kind: z.literal('work'), agent, task }),
  z.object({ kind: z.literal('evaluate'), agent, task }),
  /** Summarises the sitreps addressed to `agent` into the one of this hop. */
  z.object({ kind: z.literal('report'), agent, hop: z.number() }),
  z.object({ kind: z.literal('andon'), agent, andon: z.number() }),
])
export type Call = z.infer<typeof Call>

const checks = { commit: z.string(), commands: z.array(z.string()) }
const launch = { commit: z.string(), command: z.string() }

/** A step that the server carries out itself. */
const ServerStep = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('open_project') }),
  z.object({ kind: z.literal('vet_plan'), commands: z.array(z.string()) }),
  z.object({
    kind: z.literal('check_baseline'),
    ...checks,
    /** The commands whose results are wanted, when the workers go on meanwhile. */
    background: z.array(z.string()).optional(),
    /** Takes no result from an earlier run. */
    afresh: z.boolean().optional(),
  }),
  /** Commits a task's worktree, after its worker has replied or the chairman has decided on held files. */
  z.object({ kind: z.literal('commit'), task, ...Replies.work.pick({ include: true, keep: true }).shape }),
  z.object({ kind: z.literal('check_task'), task, ...checks }),
  z.object({ kind: z.literal('prove'), task }),
  /** Starts the project's `run` command. `decides`: no other task is left to make it work. */
  z.object({ kind: z.literal('launch'), task, ...launch, decides: z.boolean() }),
  z.object({ kind: z.literal('launch_final'), ...launch }),
  z.object({ kind: z.literal('merge'), task, onto: z.string(), commit: z.string() }),
  /** Gives other tasks a moment to be checked with this one's merge. */
  z.object({ kind: z.literal('await_merges'), task }),
  /** `task` is the last of those that `commit` merges. */
  z.object({ kind: z.literal('check_merge'), task, ...checks }),
  z.object({ kind: z.literal('catch_up'), commit: z.string() }),
  z.object({ kind: z.literal('check_final'), ...checks }),
  /** Tries the change on fewer of the pending ones. `base` is what it would stand on. */
  z.object({ kind: z.literal('check_place'), base: z.string(), ...checks }),
  /** `results` are of its checks there, and count only if it also starts. */
  z.object({ kind: z.literal('launch_place'), ...launch, results: z.array(CheckResult) }),
  z.object({ kind: z.literal('deliver'), commit: z.string() }),
  z.object({ kind: z.literal('accept'), change: z.number() }),
  /** Finds what each outward action would send out. */
  z.object({ kind: z.literal('compare_actions'), ...checks }),
  /** `request` is the post that the chairman approved. */
  z.object({ kind: z.literal('act'), request: z.number(), command: z.string(), commit: z.string() }),
  z.object({ kind: z.literal('keep_work') }),
  /** `from`: the PM's draft, the chairman's order, or their own text on the PM's card. */
  z.object({ kind: z.literal('vet_staffing'), wanted: Wanted, from: z.enum(['pm', 'order', 'editor']) }),
  z.object({ kind: z.literal('apply_staffing'), by: z.enum(['pm', 'chairman']) }),
  z.object({ kind: z.literal('open_council') }),
])
export type ServerStep = z.infer<typeof ServerStep>

export const Step = z.discriminatedUnion('kind', [Call, ServerStep])
export type Step = z.infer<typeof Step>
export type StepOf<Kind extends Step['kind']> = Step & { kind: Kind }

/** One attempt at a step. A further attempt is a new job that carries the counts on. */
export const Job = z.object({
  id: z.number(),
  step: Step,
  /** False while the run holds it back. */
  released: z.boolean(),
  errors: z.number(),
  timeouts: z.number(),
  rejections: z.number(),
  /** Why the step is being asked for again. The agent is told. */
  again: z
    .object({
      cause: z.enum(['invalid', 'error', 'timeout', 'interrupted', 'forbidden', 'rejected', 'retry']),
      detail: z.string(),
    })
    .nullable(),
})
export type Job = z.infer<typeof Job>

/** Names a queued job by its owner. What it is to do is read from the owner when it starts. */
export const JobRef = z.discriminatedUnion('owner', [
  z.object({ owner: z.literal('run'), run: z.number(), job: z.number() }),
  z.object({ owner: z.literal('session'), session: z.string() }),
  /** It takes the project's oldest request to accept, discard or undo. */
  z.object({ owner: z.literal('change'), project: z.number() }),
])
export type JobRef = z.infer<typeof JobRef>
export type RunJob = Extract<JobRef, { owner: 'run' }>
export type SessionJob = Extract<JobRef, { owner: 'session' }>
export type ChangeJob = Extract<JobRef, { owner: 'change' }>

export function jobKey(ref: JobRef): string {
  if (ref.owner === 'change') return `change ${ref.project}`
  return ref.owner === 'run' ? `run ${ref.run} ${ref.job}` : `session ${ref.session}`
}

export function isCall(step: Step): step is Call {
  return 'agent' in step
}

export function isBackgroundBaseline(step: Step): boolean {
  return step.kind === 'check_baseline' && step.background !== undefined
}

/** The key of the task that a step belongs to. */
export function taskKeyOf(step: Step | null): number | null {
  return step && 'task' in step ? step.task : null
}
