// POST /prompt: mail for a terminal session, from whoever holds the secret key.
import { hash, randomUUID } from 'node:crypto'
import { z } from 'zod'
import { mapStrings, storable } from '../domain/clean.ts'
import { MAX_ORDER_BYTES } from '../domain/company/messages.ts'
import { terminalKey } from '../domain/office/office.ts'
import { pickTerminal, routeByPrefix } from '../domain/office/terminal.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import type { Core } from '../runtime/context.ts'
import { Outage } from '../store/database.ts'
import { insertOrder, messageWithKey } from '../store/messages.ts'
import { listTerminals } from '../store/sessions.ts'
import { bearerOf, isSameKey } from '../supabase/keys.ts'
import { readRegistry } from '../terminals/registry.ts'
import { refuse } from './routes.ts'

const Prompt = z.object({
  text: z.string(),
  session: z.string().max(100).nullish(),
  source: z.string().max(100).nullish(),
})
type Prompt = z.infer<typeof Prompt>

interface PromptParts {
  core: Core
  /** Reads the inbox now. */
  wake: () => void
}

export async function servePrompt(
  parts: PromptParts,
  secretKey: string,
  request: Request,
): Promise<Response> {
  if (request.method !== 'POST') return refuse(405, 'Send a POST.', { allow: 'POST' })
  const given = bearerOf(request.headers) ?? ''
  if (!isSameKey(given, secretKey))
    return refuse(401, 'Send "Authorization: Bearer KEY", with the SUPABASE_KEY that "echelon env" prints.')

  const prompt = Prompt.safeParse(await request.json().catch(() => null))
  if (!prompt.success)
    return refuse(400, `Send JSON of the form {text, session, source}.\n${z.prettifyError(prompt.error)}`)
  if (Buffer.byteLength(prompt.data.text) > MAX_ORDER_BYTES)
    return refuse(413, `The text may hold ${MAX_ORDER_BYTES} bytes. Put it in a file and send the path.`)
  try {
    return await store(parts, mapStrings(prompt.data, storable), request.headers.get('idempotency-key'))
  } catch (error) {
    if (error instanceof Outage)
      return refuse(503, 'The database gives no answer. Send it again in a moment.')
    if (error instanceof Problem) return refuse(404, error.message)
    throw error
  }
}

async function store(
  { core: { config, database }, wake }: PromptParts,
  prompt: Prompt,
  once: string | null,
): Promise<Response> {
  const registry = await readRegistry(config.home).catch(messageOf)
  if (typeof registry === 'string') return refuse(503, registry)
  const routed = prompt.session?.trim()
    ? {
        name: pickTerminal(prompt.session, [...registry, ...(await listTerminals(database))]).name,
        text: prompt.text,
      }
    : routeByPrefix(prompt.text, registry)
  if (!routed) return refuse(400, "Name the session, or start the text with a session's prefix.")
  if (!/[^\s\p{Cc}\u200b]/u.test(routed.text)) return refuse(400, 'The text is empty.')

  const key = `prompt:${once ? hash('sha256', `${routed.name}/${once}`) : randomUUID()}`
  const payload = { source: prompt.source?.trim() || 'http' }
  await insertOrder(database, {
    key,
    msg_type: 'mail',
    agent_id: terminalKey(routed.name),
    content: routed.text,
    payload,
  })
  wake()
  return Response.json(
    { id: (await messageWithKey(database, key))?.id, session: routed.name },
    { status: 202 },
  )
}
