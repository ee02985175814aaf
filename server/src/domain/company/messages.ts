import { z } from 'zod'
import { Amendment } from '../runs/amendment.ts'
import { BugfixFacts } from '../runs/bugfix.ts'
import { Caution } from '../runs/caution.ts'
import { CheckOutcome, CheckResult, FileChange, FilePatch, MissingTool } from '../runs/check.ts'
import { FileNote, HeldFile } from '../runs/file-note.ts'
import { KeptBranch } from '../runs/kept-branch.ts'
import { Outgoing } from '../runs/outgoing.ts'
import { Launch } from '../runs/launch.ts'
import { ProjectSettings } from '../projects/project.ts'
import { ProofResult, Requirement } from '../runs/proof.ts'
import { MOST_QUOTES, Quote } from '../runs/quote.ts'
import { Action, Sil, TaskSpec } from '../runs/replies.ts'
import { Draft, OutwardAction } from '../runs/outward-action.ts'
import { Andon, AndonCause, DeliveredChange, EndStatus, Said } from '../runs/run.ts'
import { AgentFiles, StaffOrder } from '../agents/staffing.ts'

/** The database enforces the same figure. */
export const MAX_ORDER_BYTES = 200_000

export const MessageType = z.enum([
  'user_message',
  'mail',
  'decision',
  'control',
  'agent_message',
  'opord',
  'handoff',
  'debate',
  'approval_request',
  'sitrep',
  'report',
  'alert',
])
export type MessageType = z.infer<typeof MessageType>

export const Verdict = z.enum(['approve', 'reject', 'revise'])
export type Verdict = z.infer<typeof Verdict>

const Tokens = z.int().positive()

export const OrderPayload = z.object({
  project: z.string().nullish(),
  budget_tokens: Tokens.nullish(),
  route: z.enum(['staffing', 'council']).nullish(),
  staffing: StaffOrder.nullish(),
  /** The run whose change it revises, or has reworked. */
  revises: z.int().nullish(),
  /** `change` rules out the routes that only answer. */
  wants: z.literal('change').nullish(),
  quoted: z
    .array(Quote.omit({ issue: true }))
    .max(MOST_QUOTES)
    .nullish(),
})
export const DecisionPayload = z.object({
  note: z.string().nullish(),
  budget_tokens: Tokens.nullish(),
  files: AgentFiles.nullish(),
})
export const RememberPayload = z.object({
  project: z.union([z.int(), z.string()]),
  text: z.string().trim().min(1),
})
export const ForgetPayload = z.object({ id: z.int() })

export const PlanCard = z.object({
  kind: z.literal('plan'),
  title: z.string(),
  project: z.string(),
  new_project: z.boolean(),
  sil: Sil,
  budget_tokens: z.number(),
  tasks: z.array(
    TaskSpec.extend({
      domain: z.string(),
      leader: z.string(),
      owner: z.string(),
      budget_tokens: z.number(),
      merged: z.boolean(),
    }),
  ),
  settings: ProjectSettings,
  /** The project's setup command, when this plan replaces it. */
  replaces_setup: z.string().nullable().default(null),
  /** Every command that will run as a check. */
  checks: z.array(z.string()),
  requirements: z.array(Requirement).default([]),
  cannot_run: z.array(MissingTool),
  /** Why commands will run with no sandbox, if they will. */
  no_sandbox: z.string().nullable().default(null),
  cautions: z.array(Caution).default([]),
  actions: z.array(Action),
  bugfix: BugfixFacts.nullable().default(null),
  /** Null for the first plan that a run shows. */
  amendment: Amendment.nullable().default(null),
})
export type PlanCard = z.infer<typeof PlanCard>

export const AndonCard = z.object({
  kind: z.literal('andon'),
  cause: AndonCause,
  detail: z.string(),
  task: z.string().nullable(),
  /** `counted` is the part of its tokens since its latest retry. */
  task_spent: z.object({ tokens: z.number(), counted: z.number(), budget: z.number() }).optional(),
  opinions: Andon.shape.opinions,
  /** False where nothing stands above the step that could be planned another way. */
  can_replan: z.boolean().default(true),
  /** On a run's budget: what an approval with no figure allows on top of what is spent. */
  raise_by: z.number().nullable().default(null),
  /** The whole run's. */
  tokens: z.number(),
  budget_tokens: z.number(),
})
export type AndonCard = z.infer<typeof AndonCard>

export const HeldCard = z.object({ kind: z.literal('held'), task: z.string(), files: z.array(HeldFile) })
export type HeldCard = z.infer<typeof HeldCard>

/** A change to tests that the plan did not declare. `output` is from the check that shows why it matters. */
export const TestsCard = z.object({
  kind: z.literal('tests'),
  task: z.string(),
  details: Said,
  output: z.string(),
  files: z.array(FilePatch),
})
export type TestsCard = z.infer<typeof TestsCard>

/** `detail` is in the order's language. */
export const ReportProof = z.object({
  name: z.string(),
  result: ProofResult,
  detail: z.string(),
  details: Said,
})
export type ReportProof = z.infer<typeof ReportProof>

export const ReportCard = z.object({
  status: EndStatus,
  reason: z.string(),
  reasons: Said,
  /** The sentences that follow the reason. */
  opening: z
    .object({ proved: z.array(Said), unproved: z.array(Said), look: z.array(Said) })
    .default({ proved: [], unproved: [], look: [] }),
  proofs: z.array(ReportProof).default([]),
  requirements: z.array(Requirement.extend({ result: ProofResult, seen_failing: z.boolean() })).default([]),
  summary: z.string(),
  project: z.string().nullable(),
  workspace: z.string().nullable(),
  commit: z.string().nullable(),
  branch: z.string().nullable(),
  merge_command: z.string().nullable(),
  /** The change that it delivered, as that was then. A revision's is an earlier run's. */
  change: DeliveredChange.nullable().default(null),
  run_command: z.string().nullable(),
  files: z.array(z.string()),
  changes: z.array(FileChange),
  /** Each branch that holds work of a run that gave up. */
  kept: z.array(KeptBranch).default([]),
  file_notes: z.array(FileNote).default([]),
  /** What the `run` command printed on the final commit, and the rows of `screenshots` that show its page. */
  launch: Launch.pick({ output: true, screenshots: true }).nullable().default(null),
  /** The evaluator's, also where it passed the work. */
  findings: z.array(z.string()).default([]),
  /** `baseline` is how the same check came out before any work. */
  checks: z.array(
    CheckResult.extend({ baseline: CheckOutcome.nullable(), is_setup: z.boolean().optional() }),
  ),
  actions: z.array(OutwardAction.omit({ request: true, outgoing: true })).default([]),
  bugfix: BugfixFacts.nullable().default(null),
  auto_fixes: z.number(),
  calls: z.number(),
  tokens: z.number(),
  cost_usd: z.number().nullable(),
  /** How many calls have no price, and how many an estimated one. */
  unpriced: z.number().optional(),
  estimated: z.number().optional(),
  seconds: z.number(),
})
export type ReportCard = z.infer<typeof ReportCard>

/** What stands beside a diff. */
export const WorkEvidence = ReportCard.pick({
  proofs: true,
  requirements: true,
  checks: true,
  findings: true,
  launch: true,
})
export type WorkEvidence = z.infer<typeof WorkEvidence>

/** `status` and `reasons` are how the work came out. The command runs in a fresh checkout of `commit`, or with '' in an empty folder. */
export const ActionCard = Draft.extend({
  kind: z.literal('sil4'),
  by: z.string(),
  commit: z.string(),
  status: EndStatus,
  reasons: Said,
  /** Null when it runs in an empty folder, or the commits could not be compared. */
  outgoing: Outgoing.nullable().default(null),
  /** Null when the run did no work of its own. */
  evidence: WorkEvidence.nullable().default(null),
})
export type ActionCard = z.infer<typeof ActionCard>
