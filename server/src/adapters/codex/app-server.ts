// One `codex app-server` process, spoken to in JSON-RPC, a message a line.
import { addAbortListener } from 'node:events'
import path from 'node:path'
import { PassThrough } from 'node:stream'
import { execa } from 'execa'
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import { jsonLines } from '../../system/json-lines.ts'
import { parseJsonAs } from '../../system/unless-failing.ts'
import { whyEnded } from '../cli.ts'
import type { Account } from './account.ts'
import { homeVariables, prepareHome } from './home.ts'
import { Envelope, Message } from './protocol.ts'

/** How long Codex has to save the thread, once told to end. */
const GRACE_MS = 2000

/** Codex is running, and has answered a request with an error. */
export class Refusal extends Error {}

export interface AppServer {
  /** Ends when the process does. */
  messages: AsyncIterable<Message>
  ask(method: string, params?: object): Promise<unknown>
  send(message: object): void
  /** Resolves once the process is gone, with what it said about why. */
  close(): Promise<string>
}

const MOST_STARTS = 4

/** Started and greeted. `signal` ends it until then. */
export async function openAppServer(
  program: string,
  settings: AdapterSettings,
  { account, catalog, signal }: { account: Account; catalog?: string; signal: AbortSignal },
): Promise<AppServer> {
  for (let starts = 1; ; starts++) {
    signal.throwIfAborted()
    const server = startAppServer(program, settings, account, catalog)
    using _ = addAbortListener(signal, () => void server.close())
    try {
      await greet(server)
      return server
    } catch (error) {
      // Older versions exit if another is setting up the same home's database.
      if (!/sqlite|database/i.test(await server.close()) || starts === MOST_STARTS) throw error
    }
  }
}

function startAppServer(
  program: string,
  settings: AdapterSettings,
  account: Account,
  catalog?: string,
): AppServer {
  const home = prepareHome(path.join(settings.folder, 'home'), account, catalog)
  const child = execa(program, ['app-server'], {
    // Codex never learns of the repository, so nothing in it can configure Codex.
    cwd: home,
    env: homeVariables(settings, home),
    extendEnv: false,
    buffer: { stdout: false },
    reject: false,
    forceKillAfterDelay: GRACE_MS,
  })
  const messages = new PassThrough({ objectMode: true })
  const waiting = new Map<unknown, PromiseWithResolvers<unknown>>()
  const gone = child.then((ended) => {
    messages.end()
    return whyEnded(ended)
  })

  function send(message: object): void {
    if (child.stdin.writable) child.stdin.write(`${JSON.stringify(message)}\n`)
  }

  function ask(method: string, params?: object): Promise<unknown> {
    const [id, answer] = [waiting.size, Promise.withResolvers<unknown>()]
    waiting.set(id, answer)
    send({ id, method, params })
    void gone.then((why) => answer.reject(new Error(`It ended early: ${why}`)))
    return answer.promise
  }

  jsonLines(child.stdout).on('line', (line) => {
    // A version manager's wrapper may print lines of its own.
    const envelope = parseJsonAs(Envelope, line)
    if (!envelope) return
    const { id, method, result, error } = envelope
    const message = Message.safeParse(envelope).data
    if (message) messages.write(message)
    else if (error) waiting.get(id)?.reject(new Refusal(error.message))
    else if (!method) waiting.get(id)?.resolve(result)
    // An approval or a question for the user. Left unanswered, it would hold the turn for ever.
    else if (id !== undefined) send({ id, error: { code: -32601, message: `Nobody answers ${method}.` } })
  })

  function close(): Promise<string> {
    child.stdin.end()
    // Not SIGKILL, which npm's launcher could not pass on to Codex itself.
    setTimeout(() => child.kill(), GRACE_MS).unref()
    return gone
  }

  return { messages, ask, send, close }
}

async function greet(server: AppServer): Promise<void> {
  // Dynamic tools and environments are experimental fields.
  const capabilities = { experimentalApi: true }
  await server.ask('initialize', { clientInfo: { name: 'echelon', version: '1' }, capabilities })
  server.send({ method: 'initialized' })
}
