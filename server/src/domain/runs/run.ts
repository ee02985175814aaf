import { z } from 'zod'
import { Member } from '../agents/agent.ts'
import { Staffed, UNSTAFFED } from '../agents/roster.ts'
import { Staffing } from '../agents/staffing.ts'
import { ChangeRow, Place } from '../projects/change.ts'
import { Memory } from '../projects/memory.ts'
import { NO_SETTINGS, Project, ProjectSettings } from '../projects/project.ts'
import { Answered } from './answer.ts'
import { Bugfix, FixProof } from './bugfix.ts'
import { Caution } from './caution.ts'
import { Baseline, CheckResult, FileChange, MissingTool } from './check.ts'
import { Council } from './council.ts'
import { Job, Step } from './job.ts'
import { KeptBranch } from './kept-branch.ts'
import { Launch } from './launch.ts'
import { Order } from './order.ts'
import { OutwardAction } from './outward-action.ts'
import { Requirement } from './proof.ts'
import { Quote } from './quote.ts'
import { Delegation, Sil, Size } from './replies.ts'
import { Earlier, Revision } from './revision.ts'
import { ROUTE_NAMES } from './routes.ts'
import { EarlierPlan, Opord, Section } from './section.ts'
import { Merge, Task } from './task.ts'

export const Language = z.enum(['en', 'ko'])
export type Language = z.infer<typeof Language>

/** What the server itself says, in each language. */
export const Said = z.record(Language, z.string())
export type Said = z.infer<typeof Said>

export const Phase = z.enum(['intake', 'ceo', 'clevel', 'leader', 'worker', 'review', 'report'])
export type Phase = z.infer<typeof Phase>

export const EndStatus = z.enum(['done', 'unverified', 'failed', 'cancelled'])
export type EndStatus = z.infer<typeof EndStatus>

export const Status = z.enum(['queued', 'active', 'waiting', 'paused', ...EndStatus.options])
export type Status = z.infer<typeof Status>

export function hasEnded(status: Status): status is EndStatus {
  return EndStatus.safeParse(status).success
}

/** Something the chairman said after the order. Every later call is given all of them. */
export const Decision = z.object({
  kind: z.enum(['answer', 'amendment', 'revision', 'note']),
  text: z.string(),
  /** For an answer: what the CEO asked. */
  question: z.string().nullable(),
  /** It asks for a change to the approved plan, and goes if the chairman rejects that change. */
  isPending: z.boolean().optional(),
})
export type Decision = z.infer<typeof Decision>

export const RunProject = Project.extend({
  /** Its folder when the run began, if that has been moved since. */
  earlierFolder: z.string().optional(),
  /** The base commit has no files. */
  empty: z.boolean(),
  /** Null until a first plan is approved. */
  settings: ProjectSettings.nullable(),
  /** Tokens for each task size, from the project's own history. */
  sizes: z.record(Size, z.number()),
})
export type RunProject = z.infer<typeof RunProject>

const Argument = z.object({ officer: z.string(), agree: z.boolean(), argument: z.string(), post: z.number() })

export const AndonCause = z.enum([
  'fixes',
  'rejections',
  'errors',
  'timeouts',
  'problem',
  'task_budget',
  'run_budget',
  'held',
  'tests',
])
export type AndonCause = z.infer<typeof AndonCause>

export const Andon = z.object({
  id: z.number(),
  cause: AndonCause,
  detail: Said,
  /** The step that a retry asks for again. Null when the run's budget holds everything. */
  step: Step.nullable(),
  /** An agent's id, or `chairman`. */
  judge: z.string(),
  /** What lower judges said as they passed it up. */
  opinions: z.array(z.object({ agent: z.string(), reason: z.string() })),
  /** The post that asks the chairman. */
  request: z.number().nullable(),
})
export type Andon = z.infer<typeof Andon>

export const Sitrep = z.object({
  hop: z.number(),
  from: z.string(),
  to: z.string(),
  summary: z.string(),
  /** Keys of the tasks it covers. */
  tasks: z.array(z.number()),
})
export type Sitrep = z.infer<typeof Sitrep>

/** What the chairman agreed to. */
export const Approval = z.object({
  settings: ProjectSettings,
  domains: z.array(z.string()),
  /** Every command that may run as a check. */
  checks: z.array(z.string()),
  sil: Sil,
  /** The sum of the tasks' budgets. */
  taskTokens: z.number(),
  proof: FixProof.nullable(),
  /** The files that the chairman named, and was told that agents do not see. */
  unseen: z.array(z.string()).default([]),
  requirements: z.array(Requirement).default([]),
  /** The existing tests that may change, and the tasks that need no failing check, as `ID KIND`. */
  changesTests: z.array(z.string()).default([]),
  kinds: z.array(z.string()).default([]),
})
export type Approval = z.infer<typeof Approval>

/** What a run found when it caught up. */
export const Delivery = z.object({
  /** The user's branch, and the heads of the pending changes that the run's work was put on. */
  tip: z.string(),
  pending: z.array(z.string()),
  /** Where its change may stand. The first is tried next, and the last is the run's head. */
  places: z.array(Place),
})
export type Delivery = z.infer<typeof Delivery>

export const DeliveredChange = ChangeRow.pick({ run_id: true, state: true, revision: true, needs: true })

/** The pipeline's work on one order: the context of the machine. */
export const Run = z.object({
  id: z.number(),
  order: Order,
  language: Language,
  decisions: z.array(Decision),
  roster: z.array(Member),
  staffed: Staffed.default(UNSTAFFED),
  slots: z.number(),

  // 1. Intake
  title: z.string(),
  sil: Sil,
  route: z.enum(ROUTE_NAMES).nullable(),
  question: z.string().nullable(),
  projectName: z.string().nullable(),
  project: RunProject.nullable(),
  memory: Memory.nullable(),
  /** A standing decision in the order, until there is a project to keep it in. */
  rule: z.string().nullable(),
  /** The exchanges that the order follows up, oldest first. */
  answered: z.array(Answered).default([]),
  /** Whose leader reads the code for a question. */
  researchDomain: z.string().optional(),
  /** Intake took the order for work that changes no file, such as a push. */
  changesNoFile: z.boolean().optional(),
  quoted: z.array(Quote).default([]),

  // The routes that have a state of their own
  staffing: Staffing.nullable(),
  council: Council.nullable(),
  bugfix: Bugfix.nullable(),
  earlier: Earlier.nullable().default(null),

  // 2. CEO
  opord: Opord.nullable(),
  delegations: z.array(Delegation),

  // 3. C-level
  debate: z.object({
    opinions: z.array(Argument),
    rebuttals: z.array(Argument),
    ruling: z.string().nullable(),
  }),
  sections: z.array(Section),

  // 4. Leaders
  /** Settings as the leaders propose them. */
  settings: ProjectSettings.nullable(),
  missingTools: z.array(MissingTool),
  /** Why commands will run with no sandbox, if they will. */
  noSandbox: z.string().nullable(),
  cautions: z.array(Caution).default([]),
  /** A digest of the git hooks that the plan was made with. */
  hooks: z.string().nullable().default(null),
  /** The chairman's standing approval, as it was when the plan was last vetted. */
  standing: z.object({ tokens: z.number(), checks: z.array(z.string()) }).nullable(),
  /** Why the plan is being made again. `from` is an agent's id, or `chairman`. */
  replan: z.object({ from: z.string(), reason: z.string() }).nullable(),
  earlierPlan: EarlierPlan.nullable().default(null),
  /** The post that asks for approval of the plan, while it is open. */
  planRequest: z.number().nullable(),
  approval: Approval.nullable(),

  // 5. Workers
  /** The run's own work is the difference between these. Catching up moves both. */
  base: z.string().nullable(),
  head: z.string().nullable(),
  /** The pending changes that it started on. */
  startedWith: z.array(z.number()),
  revision: Revision.nullable(),
  tasks: z.array(Task),
  merges: z.array(Merge).optional(),

  // 6. Review
  baseline: z.array(Baseline),
  /** Standing checks that failed on the base commit and have passed since, so must keep passing. */
  fixedChecks: z.array(z.string()),
  /** It has caught up and not yet delivered. While it is active, no other run of its project catches up. */
  hasTurn: z.boolean(),
  delivery: Delivery.nullable(),
  results: z.array(CheckResult),
  /** Of the final commit. */
  launch: Launch.nullable().default(null),
  files: z.array(FileChange),
  /** The branch that holds the work, once the run has delivered it or given up. */
  branch: z.string().nullable(),
  kept: z.array(KeptBranch).optional(),
  /** `head` has passed its review, and outward actions run on it. */
  isDelivered: z.boolean(),
  change: DeliveredChange.nullable(),

  actions: z.array(OutwardAction),

  // 7. Report
  sitreps: z.array(Sitrep),
  ending: z.object({ status: EndStatus, reasons: Said }).nullable(),

  /** Where a handler has sent the run. The machine takes the transition and clears it. */
  next: z.enum(['intake', 'research', 'ceo', 'council', 'leader', 'worker', 'abandon']).nullable(),
  jobs: z.array(Job),
  /** Ids of jobs that were given up while they ran, and have yet to report what they spent. */
  withdrawn: z.array(z.number()),
  /** Those of them that are model calls, by id, so that a task is charged for its own. */
  withdrawnCalls: z.record(z.string(), Step).optional(),
  andons: z.array(Andon),
  /** Retries that superiors have granted, by the step or task they were for. */
  retries: z.record(z.string(), z.number()),
  replans: z.number(),
  /** The source of ids for jobs, posts, tasks and andons. */
  serial: z.number(),

  begun: z.boolean(),
  paused: z.boolean(),
  budget: z.number(),
  /** What the chairman has added to the budget by approving its andon. */
  raised: z.number(),
  /** The budget as it was before the chairman named a figure at an andon. */
  originalBudget: z.number().nullable().default(null),
  tokens: z.number(),
  costUsd: z.number().nullable(),
  calls: z.number(),
  /** How many of its calls have no price, and how many an estimated one. */
  unpriced: z.number().optional(),
  estimated: z.number().optional(),
  autoFixes: z.number(),
  /** Milliseconds since the epoch, taken from events. */
  startedAt: z.number(),
  now: z.number(),
})
export type Run = z.infer<typeof Run>

/** Until its plan is approved, a run has only what the chairman approved or set for the project before. */
export function approvedSettings({ approval, project }: Run): ProjectSettings {
  return approval?.settings ?? project?.settings ?? NO_SETTINGS
}
