import { z } from 'zod'
import type { OfficeRights } from '../office/office.ts'

export const CEO = 'ceo'
export const CHAIRMAN = 'chairman'

/** The domain of the fallback leader and worker, who take the tasks that match no other. */
export const GENERAL_DOMAIN = 'general'

export const Rank = z.enum(['ceo', 'officer', 'leader', 'worker', 'evaluator'])
export type Rank = z.infer<typeof Rank>

export const AdapterName = z.enum(['claude', 'codex', 'ollama', 'openai', 'command'])
export type AdapterName = z.infer<typeof AdapterName>

/** What a rank or an agent says about its model. */
export const ModelChoice = z.object({
  adapter: AdapterName.optional(),
  model: z.string().optional(),
  /** Its model whenever Claude Code takes its calls. It chooses no adapter. */
  claude_model: z.string().optional(),
})
export type ModelChoice = z.infer<typeof ModelChoice>

/** Each choice overrides the one before it. A model's name holds only for the adapter that it was given with. */
export function modelOf(
  usual: { name: AdapterName; model: string | null } | null,
  choices: ModelChoice[],
): { adapter: AdapterName; model: string | null } | null {
  let [adapter, model]: [AdapterName | undefined, string | undefined] = [usual?.name, undefined]
  for (const choice of choices) {
    if (choice.adapter && choice.adapter !== adapter) [adapter, model] = [choice.adapter, undefined]
    model = choice.model ?? (adapter === 'claude' ? choice.claude_model : undefined) ?? model
  }
  return adapter ? { adapter, model: model ?? (adapter === usual?.name ? usual.model : null) } : null
}

/** Only developer roles write code. Other workers write documents, at paths that the plan declares. */
export const Writes = z.enum(['code', 'documents'])

/** `office` is mail and children. */
export const Tool = z.enum(['read', 'edit', 'shell', 'office'])
export type Tool = z.infer<typeof Tool>

/** An agent that lists no tools has all that its step gives. */
export const mayUse = (agent: Pick<Member, 'tools'> | undefined, tool: Tool): boolean =>
  agent?.tools?.includes(tool) ?? true

/** What the pipeline knows about an agent. */
export const Member = z.object({
  id: z.string(),
  name: z.string(),
  /** One line on what the agent is for. */
  role: z.string(),
  rank: Rank,
  /** Lower-case words. The first is the agent's own domain; the rest are other names for it. */
  domains: z.array(z.string()),
  writes: Writes.default('code'),
  tools: z.array(Tool).nullish(),
})
export type Member = z.infer<typeof Member>

export interface Agent extends Member, ModelChoice, OfficeRights {
  /** The body of its CLAUDE.md. */
  instructions: string
  /** A copy of this version that never changes, so an edit cannot disturb a call in flight. */
  folder: string
  skills: string[]
  version: number
}
