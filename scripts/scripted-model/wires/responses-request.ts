import type { IncomingHttpHeaders } from 'node:http'
import { z } from 'zod'
import type { ModelRequest, ToolResult } from '../request.ts'

const Json = z.record(z.string(), z.unknown())

const Text = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().default('') }))
    .transform((parts) => parts.map(({ text }) => text).join('\n')),
])

const Tool = z.object({
  type: z.string(),
  name: z.string().optional(),
  tools: z.array(z.object({ name: z.string() })).optional(),
})

const Item = z.object({
  type: z.string(),
  role: z.string().optional(),
  content: Text.nullish(),
  call_id: z.string().optional(),
  name: z.string().default(''),
  arguments: z.string().default('{}'),
  output: Text.optional(),
  tools: z.array(Tool).default([]),
})

const Body = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  instructions: z.string().optional(),
  input: z.array(Item),
  tools: z.array(Tool).default([]),
  text: z.object({ format: z.object({ schema: Json }).optional() }).optional(),
})

/** Text that Codex itself puts in the user's turn. */
const FROM_THE_CLI = /^\s*<(turn_aborted|environment_context)>/

export function readRequest(raw: string, headers: IncomingHttpHeaders): ModelRequest {
  const { model, stream, instructions, input, tools, text } = Body.parse(JSON.parse(raw))
  const prompts = input.filter(({ role, content }) => role === 'user' && !FROM_THE_CLI.test(content ?? ''))
  const sincePrompt = input.slice(input.findLastIndex((item) => prompts.includes(item)))
  const toolResults = sincePrompt.flatMap(({ call_id: id, output }): ToolResult[] => {
    const use = input.find((item) => item.call_id === id && item.name)
    if (!use || output === undefined) return []
    // The API has no field for an error: these are the adapter's word and Codex's own.
    const isError = /^(Error: |unsupported call)/.test(output)
    return [{ name: use.name, input: Json.parse(JSON.parse(use.arguments)), text: output, isError }]
  })
  const system = [
    instructions,
    ...input.filter(({ role }) => role === 'developer').map(({ content }) => content),
  ]
  return {
    model,
    stream,
    system: system.filter(Boolean).join('\n'),
    prompt: prompts.at(-1)?.content ?? '',
    prompts: prompts.map(({ content }) => content ?? ''),
    toolResults,
    tools: [...tools, ...input.flatMap((item) => item.tools)].flatMap(
      (tool) => tool.tools?.map(({ name }) => name) ?? tool.name ?? tool.type,
    ),
    schema: text?.format?.schema ?? null,
    headers,
    raw,
  }
}
