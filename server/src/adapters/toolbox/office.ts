// The office's tools. They run in the runner, so the token reaches no model, CLI or shell.
import { z } from 'zod'
import type { CallRequest } from '../contract.ts'
import { grammarOf, outline } from '../grammar.ts'
import { defineTool, type Tool, type ToolResult } from './tool.ts'

const Arguments = z.looseObject({})

/** Never throws. If the office does not answer now, this gives the combined tool, which asks again when it is used. */
export async function officeTools(
  request: CallRequest,
  signal: AbortSignal,
  maxChars: number = Infinity,
): Promise<Tool[]> {
  const { office } = request
  if (!office) return []
  const { callTool, listTools } = await import('./office-client.ts')
  const listed = await listTools(office, signal).catch(() => null)
  if (!listed) return [combinedOfficeTool(request, maxChars)]
  return listed.map(({ name, description = '', inputSchema }) => ({
    ...defineTool({
      name,
      description,
      // The office checks the rest.
      input: Arguments,
      subject: ({ to, agent, target }) => [to, agent, target].find((each) => typeof each === 'string') ?? '',
      async run(input, stop) {
        return within(maxChars, await callTool(office, { name, arguments: input }, stop))
      },
    }),
    schema: inputSchema,
  }))
}

/** All of the office behind one small definition, for a model that cannot be given each tool's own. */
export function combinedOfficeTool({ office }: CallRequest, maxChars: number = Infinity): Tool {
  return defineTool({
    name: 'office',
    description: 'Use an office tool, such as sessions_send. With no name, list them.',
    input: z.object({ name: z.string().optional(), arguments: Arguments.optional() }),
    subject: ({ name = '' }) => name,
    async run({ name, arguments: input = {} }, signal) {
      if (!office) throw new Error('This call may not use the office.')
      const { callTool, listTools } = await import('./office-client.ts')
      if (name) return within(maxChars, await callTool(office, { name, arguments: input }, signal))
      const lines = (await listTools(office, signal)).map(
        (tool) => `${tool.name} ${outline(grammarOf(tool.inputSchema as never))}: ${tool.description ?? ''}`,
      )
      return { text: lines.join('\n'), isError: false }
    },
  })
}

function within(maxChars: number, result: ToolResult): ToolResult {
  if (result.text.length <= maxChars) return result
  return {
    ...result,
    text: `${result.text.slice(0, maxChars).toWellFormed()}\n[Cut here to fit your context.]`,
  }
}
