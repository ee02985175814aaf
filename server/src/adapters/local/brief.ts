// What the model is told and offered, for one call.
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import { estimateTokens } from '../../domain/usage.ts'
import type { CallRequest } from '../contract.ts'
import { withSkills } from '../skills.ts'
import { combinedOfficeTool, officeTools } from '../toolbox/office.ts'
import type { Tool } from '../toolbox/tool.ts'
import { openToolbox } from '../toolbox/toolbox.ts'
import type { Question } from './ask.ts'
import { ASIDE } from './history.ts'
import { grammarOf, inOrder, outline, type Schema } from '../grammar.ts'
import { inputSchema, stepGuide, stepSchema } from './steps.ts'

/** The share of the context that a request may take with each. The rest is for results and the reply. */
const TOOLS_SHARE = 0.5
const COMBINED_SHARE = 0.7

/** In characters for each token of context. They come to about a sixth and a sixteenth of it. */
const RESULT_SHARE = 0.6
const SKILLS_SHARE = 0.25
const LARGEST_RESULT = 16_000

/** `tools`: the server's own tool calls. `steps`: see steps.ts. `reply`: nothing but the reply. */
export type Mode = 'tools' | 'steps' | 'reply'

export interface Brief {
  prompt: string
  tools: Tool[]
  /** What a reply must meet. A question may ask for more, but not every server holds the model to that. */
  grammar: Schema
  question(mode: Mode, hasActed: boolean): Question
}

function resultCharacters(contextTokens: number): number {
  return Math.min(LARGEST_RESULT, Math.floor(contextTokens * RESULT_SHARE))
}

export function briefFor(
  settings: AdapterSettings,
  request: CallRequest,
  contextTokens: number,
  office: Tool[] = [],
): Brief {
  const tools = [...openToolbox(settings, request, resultCharacters(contextTokens)), ...office]
  const persona = withSkills(request, contextTokens * SKILLS_SHARE)
  // Once in, the guide stays: after any change here the server reads the whole conversation again.
  let system = persona
  const asked = inOrder(request.schema)
  const grammar = grammarOf(asked)
  const writable = request.tools === 'write'
  const first = writable ? 'Do the work with your tools first. ' : ''
  return {
    prompt: `${request.prompt}\n\n${ASIDE} ${first}Your reply is one JSON object: ${outline(asked)}`,
    tools,
    grammar: grammarOf(request.schema),
    question(mode, hasActed) {
      if (mode === 'reply') return { system, grammar }
      if (mode === 'tools') return { system, tools }
      // Left the choice, a small model reports work that it never began.
      const reply = hasActed || !writable ? grammar : null
      system = `${persona}\n\n${stepGuide(tools)}`
      return { system, grammar: stepSchema(tools, reply) }
    },
  }
}

/** As much of the office as fits in the context beside `brief`, which is the call's without it. */
export async function officeToolsBeside(
  brief: Brief,
  request: CallRequest,
  contextTokens: number,
  signal: AbortSignal,
): Promise<Tool[]> {
  if (!request.office) return []
  function shareWith(tools: Tool[]): number {
    const all = [...brief.tools, ...tools].map((tool) => [tool.name, tool.description, inputSchema(tool)])
    const { system } = brief.question('reply', false)
    return estimateTokens(JSON.stringify([system, brief.prompt, all])) / contextTokens
  }
  const maxChars = resultCharacters(contextTokens)
  const tools = await officeTools(request, signal, maxChars)
  if (shareWith(tools) <= TOOLS_SHARE) return tools
  const combined = [combinedOfficeTool(request, maxChars)]
  return shareWith(combined) <= COMBINED_SHARE ? combined : []
}
