// Codex's own tools are off. It gets Echelon's, so that every command meets the same gate and sandbox as a check.
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import type { CallRequest } from '../contract.ts'
import { withSkills } from '../skills.ts'
import { combinedOfficeTool, officeTools } from '../toolbox/office.ts'
import type { Tool } from '../toolbox/tool.ts'
import { openToolbox } from '../toolbox/toolbox.ts'
import { type Account, withoutCredentials } from './account.ts'

export interface Toolset {
  instructions: string
  /** What this call may use. */
  tools: Tool[]
  /** What a new thread is told of. */
  dynamicTools: object[]
}

export async function toolsetFor(
  settings: AdapterSettings,
  request: CallRequest,
  account: Account,
  signal: AbortSignal,
): Promise<Toolset> {
  const { confinement: given, conversation } = request
  const confinement = given && { ...given, hidden: [...given.hidden, account.folder] }
  const open = (tools: CallRequest['tools']): Tool[] =>
    openToolbox(
      { ...settings, env: withoutCredentials(settings.env, account) },
      { ...request, confinement, tools },
    )

  const office = await officeTools(request, signal)
  const combined = combinedOfficeTool(request)
  const withCombined = [...office.filter(({ name }) => name !== combined.name), combined]
  // A thread that began without the office's tools reaches them through the combined tool.
  const tools = [...open(request.tools), ...(request.office && 'id' in conversation ? withCombined : office)]
  // A thread keeps the tools that it began with, and a later call in it may be allowed more than this one.
  const declared = conversation.mode === 'none' ? tools : [...open('write'), ...withCombined]
  const dynamicTools = declared.map(({ name, description, schema }) => ({
    type: 'function',
    name,
    description,
    inputSchema: schema,
  }))
  const instructions = [withSkills(request), noteOn(tools, request.cwd)]
  return { instructions: instructions.filter(Boolean).join('\n\n'), tools, dynamicTools }
}

function noteOn(tools: Tool[], cwd: string): string {
  const names = tools.map(({ name }) => name).join(', ')
  const reach = names
    ? `Your working folder is now ${cwd}. The tools that work in this turn: ${names}.`
    : 'No tool works in this turn.'
  return `${reach} Nobody answers a question before the turn ends. Your last message is the JSON reply alone.`
}
