// Serves the office's tools to Claude Code over its standard input, so that it never holds the token.
import { type JSONRPCMessage, Server, type Tool, type Transport } from '@modelcontextprotocol/server'
import manifest from '../../../../package.json' with { type: 'json' }
import type { CallRequest } from '../contract.ts'
import { officeTools } from '../toolbox/office.ts'
import { answer, type Input, OFFICE_SERVER } from './input.ts'

/** Otherwise Claude Code may hold a tool back, and puts a long result in a file that the agent cannot open. */
const META = { 'anthropic/alwaysLoad': true, 'anthropic/maxResultSizeChars': 200_000 }

export interface Relay {
  /** Does not wait: the answer is sent when the office has given it. */
  take(id: string, message: Record<string, unknown>): void
  /** Aborts the tools that still wait. */
  close(): Promise<void>
}

export async function openRelay(
  request: CallRequest,
  send: (input: Input) => void,
  signal: AbortSignal,
): Promise<Relay> {
  const tools = await officeTools(request, signal)
  const server = new Server(
    { name: OFFICE_SERVER, version: manifest.version },
    { capabilities: { tools: {} } },
  )
  server.setRequestHandler('tools/list', () => ({
    tools: tools.map(({ name, description, schema }) => ({
      name,
      description,
      inputSchema: schema as Tool['inputSchema'],
      _meta: META,
    })),
  }))
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const tool = tools.find(({ name }) => name === params.name)
    if (!tool) throw new Error(`The office has no tool ${params.name}.`)
    const { text, isError } = await tool.run(params.arguments ?? {}, mcpReq.signal)
    return { content: [{ type: 'text', text }], isError }
  })

  // From the id of an MCP request to that of the question that carried it.
  const asked = new Map<unknown, string>()
  const transport: Transport = {
    async start() {},
    async close() {
      transport.onclose?.()
    },
    async send(message) {
      const id = 'id' in message ? asked.get(message.id) : undefined
      if (id) send(answer(id, { mcp_response: message }))
    },
  }
  await server.connect(transport)

  return {
    take(id, message) {
      // Claude Code waits for an answer to a notification too.
      if ('id' in message) asked.set(message.id, id)
      else send(answer(id, { mcp_response: { jsonrpc: '2.0', id: 0, result: {} } }))
      transport.onmessage?.(message as JSONRPCMessage)
    },
    close: () => server.close(),
  }
}
