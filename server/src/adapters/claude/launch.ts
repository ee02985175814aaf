import { existsSync } from 'node:fs'
import path from 'node:path'
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import type { Rank } from '../../domain/agents/agent.ts'
import type { Variables } from '../../domain/environment.ts'
import { OFFICE_LIMITS } from '../../domain/office/office.ts'
import { HIDE_CREDENTIALS } from '../../system/installation.ts'
import { type CallRequest, COMMAND_MS, type Conversation } from '../contract.ts'
import { OFFICE_SERVER } from './input.ts'

const READ_TOOLS = ['Read', 'Grep', 'Glob']
const TOOLS = {
  none: [],
  read: READ_TOOLS,
  run: [...READ_TOOLS, 'Bash'],
  write: [...READ_TOOLS, 'Edit', 'Write', 'Bash'],
}

/** A skill could otherwise run commands that `permissions.ts` never sees. Its callback is not affected. */
const SETTINGS = { disableAllHooks: true, disableSkillShellExecution: true }

const VARIABLES: Variables = {
  CLAUDE_ENV_FILE: HIDE_CREDENTIALS,
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  // Echelon makes the commits.
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
  // A background task would start another turn after the reply.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  // A response that is not streamed cannot be stopped on budget.
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
  // Enough to refresh a token or ride out a blip. Longer waits are the server's to schedule.
  CLAUDE_CODE_MAX_RETRIES: '2',
  MAX_STRUCTURED_OUTPUT_RETRIES: '3',
  // Otherwise most reasons for not starting, such as terms that wait to be accepted, are not named.
  CLAUDE_CODE_STARTUP_FAILURE_RESULTS: '1',
  // An office tool ends by itself well before this.
  MCP_TOOL_TIMEOUT: String(2 * OFFICE_LIMITS.waitSeconds * 1000),
}

/** Without tools, a description of the folder and the shell tells the model nothing. The date is still given. */
const WITHOUT_TOOLS: Variables = { CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO: '1', ENABLE_TOOL_SEARCH: 'false' }

export function modelFor(settings: AdapterSettings, rank: Rank): string {
  return settings.model ?? (rank === 'worker' ? 'haiku' : 'sonnet')
}

export function variablesFor(settings: AdapterSettings, request: CallRequest): Variables {
  const { commandMs = COMMAND_MS } = request
  return {
    ...settings.env,
    ...request.env,
    ...VARIABLES,
    ...(request.tools === 'none' && WITHOUT_TOOLS),
    // An agent must be able to run the checks that it is held to.
    BASH_DEFAULT_TIMEOUT_MS: String(commandMs),
    BASH_MAX_TIMEOUT_MS: String(commandMs),
    ECHELON_UNSET: (settings.ownVariables ?? []).filter((name) => /^\w+$/.test(name)).join(' '),
  }
}

/** Instructions, schema and prompt go through standard input: arguments are public, and limited in size. */
export function argumentsFor(settings: AdapterSettings, request: CallRequest): string[] {
  return [
    '--print',
    '--input-format=stream-json',
    '--output-format=stream-json',
    '--verbose',
    '--include-partial-messages',
    `--model=${modelFor(settings, request.agent.rank)}`,
    // Confines the file tools to the working folder, through symbolic links too.
    '--restricted',
    '--setting-sources=',
    '--strict-mcp-config',
    `--settings=${JSON.stringify(SETTINGS)}`,
    '--permission-mode=manual',
    '--permission-prompt-tool=stdio',
    // Otherwise a resumed conversation keeps the instructions that it began with.
    '--system-prompt-snapshot=off',
    ...toolArguments(request),
    ...(request.root && request.root !== request.cwd ? [`--add-dir=${request.root}`] : []),
    ...(request.attachments ? [`--add-dir=${request.attachments.folder}`] : []),
    ...(request.office ? [`--allowedTools=mcp__${OFFICE_SERVER}`] : []),
    ...conversationArguments(request.conversation),
  ]
}

function toolArguments({ tools, noShell, noSkills, agent }: CallRequest): string[] {
  const given = TOOLS[tools].filter((tool) => tool !== 'Bash' || !noShell)
  const plugin = path.join(agent.folder, '.claude')
  const skills = path.join(plugin, 'skills')
  if (tools === 'none' || noSkills || !existsSync(skills)) {
    return [`--tools=${given.join(',')}`, '--disable-slash-commands']
  }
  // The added folder lets the agent read the files that a skill refers to.
  return [`--tools=${[...given, 'Skill'].join(',')}`, `--plugin-dir=${plugin}`, `--add-dir=${skills}`]
}

/** Claude Code finds a conversation by its id from any folder, and tells the model that it has moved. */
function conversationArguments(conversation: Conversation): string[] {
  switch (conversation.mode) {
    case 'none':
      return ['--no-session-persistence']
    case 'new':
      return []
    case 'resume':
      return [`--resume=${conversation.id}`]
    case 'fork':
      return [`--resume=${conversation.id}`, '--fork-session']
  }
}
