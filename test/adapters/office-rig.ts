import { once } from 'node:events'
import { createServer } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { onTestFinished } from 'vitest'
import { z } from 'zod'

/** A real MCP server on loopback, served as the office is. Its one tool, `ask`, is answered by `answer`. */
export async function startOffice(
  answer = async (question) => `Answer to ${question}`,
  description = 'Ask.',
) {
  const token = `token-${crypto.randomUUID()}`
  const uses = []
  function serve(request) {
    if (request.headers.get('authorization') !== `Bearer ${token}`) return new Response(null, { status: 401 })
    return createMcpHandler(() => {
      const server = new McpServer({ name: 'echelon', version: '1.0.0' })
      const inputSchema = z.object({ question: z.string() })
      server.registerTool('ask', { description, inputSchema }, async ({ question }, { mcpReq }) => {
        const signal = AbortSignal.any([request.signal, mcpReq.signal])
        uses.push({ question, signal })
        return { content: [{ type: 'text', text: await answer(question) }] }
      })
      return server
    }).fetch(request)
  }
  const listener = getRequestListener(serve, { overrideGlobalObjects: false })
  const http = createServer((request, response) => void listener(request, response))
  const listen = (port) => once(http.listen(port, '127.0.0.1'), 'listening')
  await listen(0)
  const { port } = http.address()
  const stop = () => http.close().closeAllConnections()
  onTestFinished(stop)
  return { office: { url: `http://127.0.0.1:${port}/mcp`, token }, uses, stop, restart: () => listen(port) }
}
