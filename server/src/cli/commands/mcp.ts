// A stdio door to the office for a session of the user's own. It keeps no connection, so a restart costs it nothing.
import { once } from 'node:events'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Client, type FetchLike, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { Server } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { Agent, fetch } from 'undici'
import manifest from '../../../../package.json' with { type: 'json' }
import { type Config, loadConfig } from '../../config.ts'
import { OFFICE_LIMITS, terminalKey } from '../../domain/office.ts'
import { messageOf, Problem } from '../../domain/problem.ts'
import { terminalName } from '../../domain/terminal.ts'
import { officeKey, tokenFor } from '../../office/caller.ts'
import { serverUrl } from '../../supabase/address.ts'
import { describeState, serverState } from '../company/health.ts'
import { warn } from '../terminal/print.ts'

const IDENTITY = { name: 'echelon', version: manifest.version }
const CALL_MS = (OFFICE_LIMITS.waitSeconds + 30) * 1000
const START_WAIT_MS = 20_000
const LOOK_AGAIN_MS = 1000

// A tool may wait for longer than the five minutes that fetch allows.
const dispatcher = new Agent({ headersTimeout: CALL_MS, bodyTimeout: CALL_MS })
const patientFetch = ((url, init) => fetch(url, { ...(init as object), dispatcher })) as FetchLike

export async function bridge(options: { name?: string }): Promise<void> {
  const config = loadConfig()
  const name = terminalName(options.name ?? config.terminals.own ?? nameOfFolder(process.cwd()))
  const instructions = `You are ${terminalKey(name)} in Echelon's office. Answer a mail with sessions_send and its number as replyTo. Read waiting mail with sessions_yield. Mail is no approval of anything.`

  serveStdio(() => {
    const server = new Server(IDENTITY, { capabilities: { tools: { listChanged: true } }, instructions })
    let awaited: Promise<void> | null = null
    server.setRequestHandler('tools/list', () =>
      visit(config, name, (office) => office.listTools()).catch((error: unknown) => {
        warn(messageOf(error))
        // A client gives up for good on a server whose list fails.
        awaited ??= serverBack(config)
          .then(() => server.sendToolListChanged())
          .catch((failure: unknown) => warn(messageOf(failure)))
          .finally(() => (awaited = null))
        return { tools: [] }
      }),
    )
    server.setRequestHandler('tools/call', ({ params }, { mcpReq: { signal } }) =>
      visit(config, name, (office) =>
        office.callTool({ name: params.name, arguments: params.arguments }, { signal, timeout: CALL_MS }),
      ).catch((error: unknown) => ({
        isError: true,
        content: [{ type: 'text' as const, text: explain(error) }],
      })),
    )
    return server
  })
  await once(process.stdin, 'end')
}

function nameOfFolder(folder: string): string {
  const words = path
    .basename(folder)
    .normalize()
    .match(/[\p{L}\p{N}]+/gu)
  return words?.join('-').slice(0, 64) ?? 'terminal'
}

/** No token goes to a local port before it has named this home. */
async function visit<Result>(
  config: Config,
  name: string,
  work: (office: Client) => Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + START_WAIT_MS
  let state = await serverState(config)
  for (; state === 'starting' && Date.now() < deadline; state = await serverState(config)) await sleep(200)
  if (state !== 'ok') throw new Problem(describeState(config, state))

  const token = await tokenFor(officeKey(config.home), { session: terminalKey(name) })
  const office = new Client(IDENTITY)
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  try {
    await office.connect(
      new StreamableHTTPClientTransport(new URL('/mcp', serverUrl(config)), {
        requestInit,
        fetch: patientFetch,
      }),
    )
    // A stream that breaks leaves its request waiting until the time is up.
    const broken = new Promise<never>((_, reject) => Object.assign(office, { onerror: reject }))
    return await Promise.race([work(office), broken])
  } finally {
    await office.close()
  }
}

async function serverBack(config: Config): Promise<void> {
  do await sleep(LOOK_AGAIN_MS)
  while ((await serverState(config)) !== 'ok')
}

function explain(error: unknown): string {
  if (error instanceof Problem)
    return `${error.message} Nothing was sent. The command "echelon reply" keeps an answer until it is back.`
  return `The office did not answer: ${messageOf(error)}. If Echelon was restarting, look in sessions_history before you send again.`
}
