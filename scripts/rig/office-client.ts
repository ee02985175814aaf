// A real MCP client at the office's door.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'

export interface OfficeAnswer {
  /** The words of a refusal. */
  refused?: string
  [field: string]: unknown
}

export type UseOffice = (tool: string, input?: Record<string, unknown>) => Promise<OfficeAnswer>

export async function joinOffice({ url, token }: { url: string; token: string }): Promise<UseOffice> {
  const client = new Client({ name: 'rig', version: '0' })
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  return async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 600_000 })
    const text = content[0]?.type === 'text' ? content[0].text : ''
    return isError ? { refused: text } : (JSON.parse(text) as OfficeAnswer)
  }
}
