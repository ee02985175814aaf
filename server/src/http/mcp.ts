// The office's MCP endpoint. It keeps nothing between requests, so a caller outlives a restart of the server.
import {
  type CallToolResult,
  createMcpHandler,
  fromJsonSchema,
  type jsonSchemaValidator,
  McpServer,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server'
import manifest from '../../../package.json' with { type: 'json' }
import { mayUse } from '../domain/agents/agent.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import { seatOf } from '../kanban/seat.ts'
import { kanbanTools } from '../kanban/tools.ts'
import { type Caller, callerOf, isCallCaller } from '../office/caller.ts'
import type { Office } from '../office/office.ts'
import { history, list, status } from '../office/tools/read.ts'
import { send } from '../office/tools/send.ts'
import { spawn, subagents, yieldTool } from '../office/tools/spawn.ts'
import type { OfficeTool, ToolUse } from '../office/tools/tool.ts'
import { usersTools } from '../office/tools/users-tools.ts'
import { isCallOpen } from '../store/calls.ts'
import type { Database } from '../store/database.ts'
import { saveSession } from '../store/sessions.ts'
import { bearerOf } from '../supabase/keys.ts'

const TOOLS = [send, spawn, yieldTool, subagents, list, status, history]

/** The user's server checks its own input, by whichever draft of JSON Schema it speaks. */
const UNCHECKED: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
}

const REFUSAL =
  'The token is not this office\'s, or its call has ended. A session of your own joins with "echelon mcp".'

export async function serveMcp(office: Office, tokenKey: Buffer, request: Request): Promise<Response> {
  const token = bearerOf(request.headers) ?? ''
  const caller = await callerOf(tokenKey, token)
  if (!caller || (isCallCaller(caller) && !(await isCallOpen(office.core.database, caller.call)))) {
    return Response.json({ message: REFUSAL }, { status: 401 })
  }
  const seat = await seatOf(office.core.database, caller)
  // A terminal can be written to from the moment that it joins, unless its board is closed.
  if (!isCallCaller(caller) && !seat?.board.closed_at) await join(office.core.database, caller)

  const own = isCallCaller(caller) ? await usersTools(office, caller) : []
  const common = !isCallCaller(caller) || mayUse(office.staff.find(caller.agent), 'office') ? TOOLS : []
  return createMcpHandler(() => {
    const server = new McpServer({ name: 'echelon', version: manifest.version })
    for (const tool of [...common, ...(seat ? kanbanTools({ role: seat.role, run: seat.run }) : [])]) {
      server.registerTool(
        tool.name,
        { description: tool.description, inputSchema: withShortSchema(tool.input) },
        (input, context) =>
          runTool(
            tool,
            { office, caller, signal: AbortSignal.any([request.signal, context.mcpReq.signal]) },
            input,
          ),
      )
    }
    for (const tool of own) {
      const inputSchema = fromJsonSchema<Record<string, unknown>>(tool.inputSchema, UNCHECKED)
      server.registerTool(tool.name, { description: tool.description, inputSchema }, (input, context) =>
        tool.run(input, AbortSignal.any([request.signal, context.mcpReq.signal])).then(
          ({ text, isError }) => ({ isError, content: [{ type: 'text', text: office.core.redact(text) }] }),
          (error: unknown) => refusal(office, tool.name, error),
        ),
      )
    }
    return server
  }).fetch(request)
}

/** A model reads every schema on every call, so each goes without its dialect and the bounds that any integer has. */
function withShortSchema(
  input: OfficeTool['input'],
): StandardSchemaWithJSON<unknown, Record<string, unknown>> {
  const isNoise = (key: string, value: unknown): boolean =>
    key === '$schema' || (typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER)
  const { jsonSchema } = input['~standard']
  const short: typeof jsonSchema.input = (options) =>
    JSON.parse(
      JSON.stringify(jsonSchema.input(options), (key, value: unknown) =>
        isNoise(key, value) ? undefined : value,
      ),
    ) as Record<string, unknown>
  return { '~standard': { ...input['~standard'], jsonSchema: { ...jsonSchema, input: short } } }
}

async function runTool(
  tool: OfficeTool,
  use: ToolUse,
  input: Record<string, unknown>,
): Promise<CallToolResult> {
  const { office, caller } = use
  try {
    if (isCallCaller(caller)) await join(office.core.database, caller)
    return { content: [{ type: 'text', text: JSON.stringify(await tool.run(use, input)) }] }
  } catch (error) {
    return refusal(office, tool.name, error)
  }
}

function refusal({ core }: Office, tool: string, error: unknown): CallToolResult {
  if (!(error instanceof Problem)) core.log.warn({ err: error, tool }, 'An office tool failed')
  return { isError: true, content: [{ type: 'text', text: core.redact(messageOf(error)) }] }
}

/** A run's call gets a session only once it uses the office. Agents and children have theirs already. */
async function join(database: Database, caller: Caller): Promise<void> {
  const { session: key } = caller
  if (!isCallCaller(caller)) return saveSession(database, { key, kind: 'terminal', name: key.slice(1) })
  if (key.endsWith(`#${caller.call}`))
    await saveSession(database, { key, kind: 'call', name: key, agent_id: caller.agent })
}
