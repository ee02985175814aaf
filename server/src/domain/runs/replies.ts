import { z } from 'zod'
import { AgentDraft } from '../agents/staffing.ts'
import { ProjectSettings, ShellCommand } from '../projects/project.ts'
import { SIZES } from './budget.ts'
import { Caveat, Diagnosis, FixProof, FourTests, Remedy } from './bugfix.ts'
import { Proposal } from './council.ts'
import { Side } from './file-note.ts'
import { Requirement, TaskKind } from './proof.ts'
import { ROUTE_NAMES } from './routes.ts'

export const LONGEST_PROSE = 50_000

const Prose = z.string().max(LONGEST_PROSE)
const FilePath = z.string().max(4096)
const Word = z.string().trim().min(1).max(100)

export const Sil = z.int().min(1).max(4)

export const Size = z.enum(SIZES)
export type Size = z.infer<typeof Size>

export const MAX_TASKS = 200
export const MAX_TASK_CHECKS = 20

export const Delegation = z.object({
  officer: Word,
  objective: Prose,
  role: z.string().max(300).nullish(),
})
export type Delegation = z.infer<typeof Delegation>

export const TaskSpec = z.object({
  id: Word,
  title: z.string().trim().min(1).max(300),
  brief: Prose,
  size: Size,
  needs: z.array(Word),
  checks: z.array(ShellCommand).max(MAX_TASK_CHECKS),
  criteria: z.array(Prose).max(50),
  paths: z.array(z.string().min(1).max(300)).max(20).optional(),
  kind: TaskKind.nullish(),
  changes_tests: z.array(z.string().trim().min(1).max(300)).max(1000).nullish(),
})
export type TaskSpec = z.infer<typeof TaskSpec>

export const Action = z.object({ command: ShellCommand, reason: Prose })
export type Action = z.infer<typeof Action>

const Actions = z.array(Action).max(10).default([])

const Finding = z.object({
  text: Prose,
  command: Prose.nullish(),
  output: Prose.nullish(),
})

/** False hands the request back. */
const Accept = z.boolean()
const Delegations = z.array(Delegation).min(1).max(12)

/** The reply that each kind of call must give, whatever the adapter. Its prompt explains the fields. */
export const Replies = {
  intake: z.object({
    // A model writes in this order, so it says what is wanted before it chooses a route.
    // One that cannot tell copies the first value, so that is the one whose result gets checked.
    title: z.string().max(300),
    wants: z.enum(['change', 'information']).optional(),
    route: z.enum(ROUTE_NAMES),
    sil: Sil,
    text: Prose,
    project: z.string().max(100).nullish(),
    domain: z.string().max(100).nullish(),
    relation: z.enum(['adjusts', 'extends', 'unrelated']).nullish(),
    defect: z.boolean().optional(),
    waiver: Prose.nullish(),
    standing: Prose.nullish(),
  }),
  research: z.object({ text: Prose }),
  opord: z.object({
    situation: Prose,
    mission: Prose,
    execution: Prose,
    sustainment: Prose,
    command: Prose,
    delegations: Delegations,
  }),
  debate: z.object({ agree: z.boolean(), argument: Prose }),
  ruling: z.object({ decision: Prose, delegations: Delegations }),
  directive: z.object({
    accept: Accept,
    reason: Prose,
    sections: z.array(z.object({ domain: Word, objective: Prose })).max(12),
  }),
  plan: z.object({
    accept: Accept,
    reason: Prose,
    tasks: z.array(TaskSpec).max(MAX_TASKS),
    settings: ProjectSettings.nullish(),
    actions: Actions,
    requirements: z.array(Requirement).max(200).nullish(),
    proof: FixProof.nullish(),
    needs_code: z.boolean().nullish(),
  }),
  work: z.object({
    accept: Accept,
    summary: Prose,
    commit_message: Prose.nullish(),
    actions: Actions,
    include: z.array(FilePath).max(100).nullish(),
    keep: z
      .array(z.object({ path: FilePath, side: Side }))
      .max(1000)
      .nullish(),
  }),
  evaluate: z.object({ pass: z.boolean(), findings: z.array(z.union([Finding, Prose])).max(50) }),
  report: z.object({ summary: Prose }),
  andon: z.object({ action: z.enum(['retry', 'replan', 'escalate']), reason: Prose }),
  staffing: z.object({
    action: z.enum(['hire', 'edit', 'retire']),
    agent: AgentDraft,
    text: Prose,
    as_is: z.boolean().default(false),
  }),
  council: z.object({ direction: Prose, proposals: z.array(Proposal).max(3) }),
  diagnosis: Diagnosis,
  remedies: z.object({ remedies: z.array(Remedy).min(2).max(8) }),
  choice: z.object({ remedy: z.int().min(1), kind: Remedy.shape.kind, tests: FourTests, caveat: Caveat }),
  mail: z.object({ text: Prose, actions: Actions }),
}

export type CallKind = keyof typeof Replies
export type Reply<Kind extends CallKind> = z.infer<(typeof Replies)[Kind]>

export type JsonSchema = Readonly<Record<string, unknown>>

interface Nested {
  properties?: Record<string, JsonSchema>
  items?: JsonSchema
  anyOf?: JsonSchema[]
}

const jsonSchemaOf = (reply: z.ZodType): JsonSchema =>
  z.toJSONSchema(reply, { target: 'draft-7', io: 'input' })

const schemas: Partial<Record<CallKind, JsonSchema>> = {}

export function replySchema(kind: CallKind): JsonSchema {
  return (schemas[kind] ??= jsonSchemaOf(Replies[kind]))
}

/** For the plan that must carry a fix's proof. A model leaves out what its schema lets it, however often it is told. */
export function provingPlanSchema(): JsonSchema {
  const reason = z.string().max(5000)
  const proof = FixProof.extend({ why_no_regression: reason, why_no_typecheck: reason })
  return jsonSchemaOf(Replies.plan.extend({ proof }))
}

/**
 * The schema less some optional fields, such as `proof` or `tasks.paths`. A reply that gives one all the same
 * is still taken, because it is read by `Replies`.
 */
export function withoutFields(schema: JsonSchema, paths: string[]): JsonSchema {
  const { properties, items, anyOf } = schema as Nested
  if (paths.length === 0) return schema
  if (items) return { ...schema, items: withoutFields(items, paths) }
  if (anyOf) return { ...schema, anyOf: anyOf.map((option) => withoutFields(option, paths)) }
  if (!properties) return schema
  const kept = Object.entries(properties)
    .filter(([name]) => !paths.includes(name))
    .map(([name, field]) => {
      const inner = paths.flatMap((path) => (path.startsWith(`${name}.`) ? path.slice(name.length + 1) : []))
      return [name, withoutFields(field, inner)]
    })
  return { ...schema, properties: Object.fromEntries(kept) }
}
