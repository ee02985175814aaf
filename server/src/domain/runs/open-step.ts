// What a run's row says of the steps that it has asked for and that are not done.
import { z } from 'zod'

/** Why the host has not started a job that its run has released. `host`: it is offline, as another host has noted. */
export const JobWait = z.enum(['slot', 'provider', 'daily_cap', 'sandbox', 'turn', 'host'])
export type JobWait = z.infer<typeof JobWait>

/** Why the run itself holds a step back. `superior`: an agent judges its andon. */
export const StepHold = z.enum(['slot', 'paused', 'budget', 'plan', 'superior', 'chairman'])
export type StepHold = z.infer<typeof StepHold>

export const OpenStep = z.object({
  kind: z.string(),
  /** A step behind an andon or a question has none. */
  job: z.number().optional(),
  /** The task's id. */
  task: z.string().optional(),
  /** Who makes its model call. The server carries out a step that has none. */
  agent: z.string().optional(),
  /** The start of an outward action's command. */
  command: z.string().optional(),
  hold: StepHold.optional(),
})
export type OpenStep = z.infer<typeof OpenStep>

/** Why a request was closed with no decision: later words or a new plan replaced it, or its run was ended. */
export const Withdrawal = z.enum(['superseded', 'ended'])
export type Withdrawal = z.infer<typeof Withdrawal>
