// The tools of the user's own MCP servers, as an agent gets them. Only one marked read-only runs when it is used.
import { hash } from 'node:crypto'
import type { Chain } from '../../domain/office/office.ts'
import { givenTools, TOOL_LIMITS, type ToolRequest } from '../../domain/office/tool-server.ts'
import { Problem } from '../../domain/problem.ts'
import type { OutwardAction } from '../../domain/runs/outward-action.ts'
import { inBoth } from '../../pipeline/phrases/language.ts'
import { chairmansLanguage } from '../../store/company.ts'
import { insertAgentMessage } from '../../store/messages.ts'
import { loadRun } from '../../store/run-states.ts'
import { draftsUnder } from '../../store/tool-drafts.ts'
import { serversFor } from '../../tool-servers/registry.ts'
import type { CallCaller } from '../caller.ts'
import type { Office } from '../office.ts'

/** Providers take 64 characters, and Claude Code puts `mcp__echelon__` first. */
const LONGEST_NAME = 50

const OUTWARD = 'This is an outward action: using it only asks the chairman, and you do not get its result.'

const STATES: Record<OutwardAction['outcome'], string> = {
  drafted: 'It has not run. It waits for the chairman, so go on without it, and say so in your reply.',
  asked: 'It has not run. It waits for the chairman, so go on without it, and say so in your reply.',
  approved: 'The chairman has approved it, and it is running.',
  declined: 'The chairman declined it. Do not ask again.',
  skipped: 'The chairman cancelled it. Do not ask again.',
  succeeded: 'It ran once, as the chairman approved.',
  failed: 'It ran once, as the chairman approved, and failed.',
  unknown: 'It was cut off, and may have taken effect.',
}

export interface UsersTool {
  name: string
  description: string
  inputSchema: Record<string, unknown>
  run(input: Record<string, unknown>, signal: AbortSignal): Promise<{ text: string; isError: boolean }>
}

export async function usersTools(office: Office, caller: CallCaller): Promise<UsersTool[]> {
  const { config, log } = office.core
  const servers = await serversFor(config.home, caller.agent).catch((error: unknown) => {
    log.warn({ err: error }, "Agents go without the user's tools")
    return []
  })
  return servers.flatMap((server) =>
    givenTools(server).map(({ name, description, inputSchema }): UsersTool => {
      const isReadOnly = server.readOnly.includes(name)
      return {
        name: nameFor(server.name, name),
        description: isReadOnly ? description : `${OUTWARD} ${description}`,
        inputSchema,
        async run(input, signal) {
          if (!isReadOnly)
            return { text: await draft(office, caller, { server: server.name, name, input }), isError: false }
          const answer = await office.toolPool.withClient(server, (client) =>
            client.use({ name, input }, signal),
          )
          return { text: answer.output, isError: answer.outcome !== 'succeeded' }
        },
      }
    }),
  )
}

function nameFor(server: string, tool: string): string {
  const whole = `${server}__${tool}`
  if (whole.length <= LONGEST_NAME && /^[\w-]+$/.test(whole)) return whole
  return `${whole.replaceAll(/[^\w-]/g, '_').slice(0, LONGEST_NAME - 7)}_${hash('sha256', whole).slice(0, 6)}`
}

/** Outward actions have one route, so it gets a run of its own. A repeat, as after a retry, asks nothing twice. */
async function draft(
  { core, runs }: Office,
  { agent, cause }: CallCaller,
  tool: ToolRequest,
): Promise<string> {
  const command = `${tool.server} ${tool.name} ${JSON.stringify(tool.input, null, 2)}`
  if (command.length > TOOL_LIMITS.draftCharacters)
    throw new Problem(
      `The chairman has to read this, so keep it under ${TOOL_LIMITS.draftCharacters} characters.`,
    )
  if (core.redact(command) !== command)
    throw new Problem('The arguments hold something like a credential, which may not be sent.')
  const scope = scopeOf(cause)
  const key = `${scope}${hash('sha256', command)}`
  return core.database.transaction(async (sql) => {
    const drafts = await draftsUnder(sql, scope)
    const earlier = drafts.find((each) => each.key === key)
    if (earlier) {
      const [action] = (await loadRun(sql, earlier.run_id)).context.actions
      return `${STATES[action?.outcome ?? 'skipped']}\n${action?.output ?? ''}`.trim()
    }
    if (drafts.length >= TOOL_LIMITS.drafts)
      throw new Problem(`This work has asked for ${TOOL_LIMITS.drafts} outward uses, which is the most.`)
    const language = await chairmansLanguage(sql)
    const reason = inBoth((say) => say.action.toolWanted(agent, tool, cause.run_id))[language]
    const root = await insertAgentMessage(sql, { key, from: agent, content: reason, payload: {} })
    const order = {
      text: reason,
      project: null,
      budget: null,
      to: agent,
      drafts: [{ command, reason, tool }],
    }
    await runs.start(sql, root, order, { language })
    return STATES.asked
  })
}

function scopeOf({ run_id, chain }: Chain): string {
  return `echelon:tool:${run_id === null ? chain : `run ${run_id}`}:`
}
