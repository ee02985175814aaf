import { z } from 'zod'
import { Rank, Writes } from './agent.ts'

export const PM = 'pm'

/** An agent's folder as text, by path: `CLAUDE.md`, and files under `.claude/skills/`. */
export const AgentFiles = z.record(z.string(), z.string())
export type AgentFiles = z.infer<typeof AgentFiles>

const id = z.string().trim().min(1).max(100)

/** `save` hires the agent, or replaces its files exactly as given. It brings a retired one back only with `rehire`. */
export const StaffChange = z.discriminatedUnion('action', [
  z.object({ action: z.literal('save'), id, files: AgentFiles, rehire: z.boolean().optional() }),
  z.object({ action: z.literal('retire'), id }),
  z.object({ action: z.literal('restore'), id, version: z.int().positive() }),
])
export type StaffChange = z.infer<typeof StaffChange>

/** What an order may ask for. `import` makes the changes that wait in `staff_imports` under that batch. */
export const StaffOrder = z.discriminatedUnion('action', [
  StaffChange,
  z.object({ action: z.literal('import'), batch: id }),
])
export type StaffOrder = z.infer<typeof StaffOrder>

/** An agent as a model describes it. Code turns it into files. */
export const AgentDraft = z.object({
  id: id.describe('An existing id to edit or retire, or a short new one in lower case.'),
  name: z.string().max(100),
  role: z.string().max(300).describe('One line on what the agent is for.'),
  rank: Rank,
  writes: Writes,
  domains: z.array(z.string().max(100)).max(20),
  instructions: z.string().max(50_000).describe('The body of its CLAUDE.md, whole.'),
  skills: z
    .array(z.object({ name: id, description: z.string().max(1000), body: z.string().max(20_000) }))
    .max(10)
    .describe('Skills to add or replace. Others are kept.'),
  drop_skills: z.array(id).max(20).default([]),
})
export type AgentDraft = z.infer<typeof AgentDraft>

/** A change that is known to be valid, with all that the chairman needs to judge it. */
export const StaffingCard = z.object({
  kind: z.literal('staffing'),
  action: z.enum(['hire', 'edit', 'retire', 'restore']),
  id: z.string(),
  name: z.string(),
  role: z.string(),
  /** The files after the change, and a unified diff from those before it. */
  files: AgentFiles,
  diff: z.string(),
  /** The version that the change was drafted against. Null for a hire. */
  version: z.number().nullable(),
  /** Set when a hire takes the staff past the number of agents that this host can run at once. */
  over_capacity: z.object({ staff: z.number(), capacity: z.number() }).nullable(),
  /** Why the chairman's own text for the card before this one was not applied. */
  refused: z.string().optional(),
})
export type StaffingCard = z.infer<typeof StaffingCard>

export type Vetted = { ok: true; change: StaffChange; card: StaffingCard } | { ok: false; problem: string }

/** What is to be validated: a finished change, or a draft to be turned into one. */
export const Wanted = z.union([
  StaffChange,
  z.object({ action: z.literal('draft'), draft: AgentDraft, rehire: z.boolean().optional() }),
])
export type Wanted = z.infer<typeof Wanted>

/** A staffing run's own state. */
export const Staffing = z.object({
  /** The agents whose files the PM is given. */
  shown: z.array(z.string()),
  /** What the PM said of its draft. */
  words: z.string(),
  card: StaffingCard.nullable(),
  change: StaffChange.nullable(),
  request: z.number().nullable(),
  /** Drafts in a row that did not pass vetting. */
  refusals: z.number(),
})
export type Staffing = z.infer<typeof Staffing>
