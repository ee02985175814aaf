import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { getRequestListener } from '@hono/node-server'
import type { Config } from '../config.ts'
import { MAX_ORDER_BYTES } from '../domain/messages.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import { homeId } from '../supabase/address.ts'

const MAX_REQUEST_BYTES = 16_000_000

export interface SupabaseRoutes {
  /** Null for a path that is not Supabase's. */
  fetch(request: Request): Promise<Response> | null
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void
}

export interface HttpServer {
  /** Until this is called, every request is answered 503. */
  open(supabase: SupabaseRoutes | null): void
  close(): Promise<void>
}

/** Takes the port before anything slow is started, so that a taken one is reported at once. */
export async function listen({ port, home }: Config): Promise<HttpServer> {
  let isOpen = false
  let supabase: SupabaseRoutes | null = null
  const refuse = (status: number, message: string): Response => Response.json({ message }, { status })

  function answer(request: Request): Response | Promise<Response> {
    if (new URL(request.url).pathname === '/health') {
      return Response.json(
        { status: isOpen ? 'ok' : 'starting', home: homeId(home) },
        { status: isOpen ? 200 : 503 },
      )
    }
    if (!isOpen) return refuse(503, 'Echelon is starting. Try again in a moment.')
    if (Number(request.headers.get('content-length')) > MAX_REQUEST_BYTES) {
      return refuse(413, `The request is too large. A message may hold ${MAX_ORDER_BYTES} bytes.`)
    }
    return supabase?.fetch(request) ?? refuse(404, 'There is nothing at this address.')
  }

  const respond = getRequestListener(answer, { overrideGlobalObjects: false })
  const server = createServer((request, response) => void respond(request, response))
  const sockets = new Set<Duplex>()
  server.on('upgrade', (request, socket, head) => {
    sockets.add(socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket)))
    if (supabase) supabase.upgrade(request, socket, head)
    else socket.destroy()
  })
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause: NodeJS.ErrnoException) => {
    const why = cause.code === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${messageOf(cause)})`
    throw new Problem(`Port ${port} ${why}. Set ECHELON_PORT to another, or stop what listens there.`, {
      cause,
    })
  })

  return {
    open(routes) {
      supabase = routes
      isOpen = true
    },
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      for (const socket of sockets) socket.destroy()
      await closed
    },
  }
}
