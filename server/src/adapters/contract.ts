import type { AdapterSettings } from '../config/adapter-settings.ts'
import type { Rank } from '../domain/agents/agent.ts'
import type { ImageType } from '../domain/company/attachment.ts'
import type { Billing, PlanWindow } from '../domain/company/billing.ts'
import type { Confinement } from '../domain/confinement.ts'
import type { Variables } from '../domain/environment.ts'
import type { ToolUse } from '../domain/runs/log.ts'
import type { CallKind, TaskSpec } from '../domain/runs/replies.ts'
import type { Usage } from '../domain/usage.ts'

/**
 * `model` is the one that the adapter found, when the settings name none. Calls are then given it.
 * `doubt` says why calls will probably fail, where only a call can show it.
 */
export type Readiness =
  { ready: true; description: string; model?: string; doubt?: string } | { ready: false; advice: string }

export type Conversation =
  /** Nothing is kept. */
  | { mode: 'none' }
  | { mode: 'new' }
  | { mode: 'resume'; id: string }
  /** Starts from a copy of the conversation and leaves the original as it is. */
  | { mode: 'fork'; id: string }

/** The chairman's files. Each lies under `folder`, which the call's tools and commands may read. */
export interface Attachments {
  folder: string
  /** `image` is set for one that goes with the prompt. */
  files: { name: string; path: string; image: ImageType | null }[]
}

export const COMMAND_MS = 1_200_000

export interface CallRequest {
  id: string
  kind: CallKind
  agent: { id: string; rank: Rank; folder: string }
  instructions: string
  prompt: string
  attachments?: Attachments | undefined
  schema: Record<string, unknown>
  /** `run` adds a shell to `read`, in a folder that is thrown away. Only `write` makes the call writable. */
  tools: 'none' | 'read' | 'run' | 'write'
  /** Takes the shell out of `write`. */
  noShell?: boolean | undefined
  /** Leaves out the skills in the agent's folder. */
  noSkills?: boolean | undefined
  task: TaskSpec | null
  /** A conversation may be resumed in another folder than it began in. */
  cwd: string
  /** The worktree, where `cwd` is a folder in it. Tools reach all of it. */
  root?: string | undefined
  /** Added to the adapter's environment: the checkout's package caches, for example. */
  env: Variables
  /** For the call's shell commands. Null runs them with no sandbox. */
  confinement: Confinement | null
  /** How long one of them may take. `COMMAND_MS` if left out. */
  commandMs?: number
  conversation: Conversation
  /** The office's MCP server, over Streamable HTTP, and this call's bearer token. A tool may wait for 10 minutes. */
  office?: { url: string; token: string }
}

export interface Failure {
  /**
   * `forbidden`: the agent tried an outward action itself. `flood`: it printed without end.
   * `unfit`: this model can never take this call, so the chairman is asked at once.
   * `overage`: it was stopped so as not to spend credits beyond the plan's limit.
   */
  reason:
    | 'rate_limit'
    | 'overage'
    | 'overloaded'
    | 'auth'
    | 'conversation_lost'
    | 'invalid'
    | 'forbidden'
    | 'flood'
    | 'unfit'
    | 'other'
  message: string
  /** When the provider said to try again, in milliseconds since the epoch. */
  retryAt?: number
  /** The limit is this model's own, so the adapter's other models may go on. */
  ofModel?: boolean
}

export type AdapterEvent =
  | { type: 'text'; text: string }
  /** A tool that the agent uses, on one line. `use` is given for a file or a command. */
  | { type: 'activity'; text: string; use?: ToolUse }
  /** An increment. One that corrects an estimate may be negative; the sum at the end is exact. */
  | { type: 'usage'; usage: Usage }
  /** The model's list price, from which the cost is estimated until a `usage` states it. */
  | { type: 'price'; usdPerInputToken: number }
  /** The id to resume by, and the size in tokens that the conversation has reached. */
  | { type: 'conversation'; id: string; tokens: number }
  /** The plan is used up, and credits are being spent. A reply that was already made may follow. */
  | { type: 'overage'; resetsAt: number; ofModel?: boolean }
  /** How much of a subscription's limits is used. A limit that is left out has not changed. */
  | { type: 'plan'; windows: PlanWindow[] }
  /** A shell command begins or ends. It has a time limit of its own, so the wait for it is not silence. */
  | { type: 'shell'; running: boolean }
  | { type: 'result'; output: unknown }
  | { type: 'failure'; failure: Failure }

/** Neither `probe` nor `call` throws. `call` ends with one `result` or one `failure`, unless it is aborted. */
export interface Adapter {
  /** Makes no model call. */
  probe(settings: AdapterSettings): Promise<Readiness>
  /** For a CLI that signs in by itself. Throws when that cannot be told. */
  billing?(settings: AdapterSettings): Promise<Billing>
  /** What is used of the subscription, with no model call. Empty when the provider does not say. May throw. */
  planUsage?(settings: AdapterSettings): Promise<PlanWindow[]>
  modelFor(settings: AdapterSettings, rank: Rank): string | null
  /** `onOutput` hears what a user's own program prints beside its protocol. */
  call(
    settings: AdapterSettings,
    request: CallRequest,
    signal: AbortSignal,
    onOutput?: (text: string, stream: string) => void,
  ): AsyncIterable<AdapterEvent>
}
