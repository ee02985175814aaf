import { z } from 'zod'

export const CEO = 'ceo'
export const CHAIRMAN = 'chairman'

/** The domain of the leader and the worker who take what nobody else covers. */
export const GENERAL_DOMAIN = 'general'

export const Rank = z.enum(['ceo', 'officer', 'leader', 'worker', 'evaluator'])
export type Rank = z.infer<typeof Rank>

/** Only developer roles write code. Any other worker delivers documents, to paths that the plan declares. */
export const Writes = z.enum(['code', 'documents'])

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
})
export type Member = z.infer<typeof Member>

export interface Agent extends Member {
  /** The team charter followed by the agent's own CLAUDE.md. */
  instructions: string
  /** A copy of this version that never changes, so an edit cannot disturb a call in flight. */
  folder: string
  skills: string[]
  version: number
}
