// Stands before the Realtime bridge, to count its events and to be as unreliable as hosted Realtime may be.
import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocket, WebSocketServer } from 'ws'

type Frame = [joinRef: string, ref: string | null, topic: string, event: string, payload: unknown]

export interface Relay extends Disposable {
  /** For each event: how many milliseconds late it comes, or null to lose it. */
  fate: (topic: string) => number | null
  /** How many events it has been given for its clients, which is how Supabase counts messages. */
  events(): number
  /** How many times a channel with this name has begun to flow. */
  joins(name: string): number
  /** Ends every channel and leaves the sockets open, as hosted Realtime does when a token runs out. */
  closeChannels(): void
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, bridge: string): void
}

export function openRelay(): Relay {
  const server = new WebSocketServer({ noServer: true })
  const closers = new Set<() => void>()
  const joined: string[] = []
  let events = 0

  function serve(client: WebSocket, bridge: WebSocket): void {
    const open = new Map<string, string>()
    const closeChannels = (): void => {
      for (const [topic, joinRef] of open) {
        const refusal = { extension: 'system', status: 'error', message: 'Token has expired 0 seconds ago' }
        client.send(JSON.stringify([joinRef, null, topic, 'system', refusal]))
        client.send(JSON.stringify([joinRef, joinRef, topic, 'phx_close', {}]))
      }
      open.clear()
    }
    closers.add(closeChannels)
    client.on('message', (data: Buffer) => bridge.send(data.toString()))
    bridge.on('message', (data: Buffer) => {
      const text = data.toString()
      const [joinRef, , topic, event] = JSON.parse(text) as Frame
      if (event === 'system') {
        open.set(topic, joinRef)
        joined.push(topic)
      }
      if (event !== 'postgres_changes') return client.send(text)
      if (!open.has(topic)) return
      events += 1
      const delay = relay.fate(topic)
      if (delay !== null) setTimeout(() => client.send(text), delay).unref()
    })
    client.on('error', () => {}).on('close', () => closers.delete(closeChannels) && bridge.terminate())
    bridge.on('close', () => client.terminate())
  }

  const relay: Relay = {
    fate: () => 0,
    events: () => events,
    joins: (name) => joined.filter((topic) => topic === `realtime:${name}`).length,
    closeChannels: () => closers.forEach((close) => close()),
    upgrade(request, socket, head, address) {
      const bridge = new WebSocket(address + request.url).on('error', () => socket.destroy())
      bridge.once('open', () =>
        server.handleUpgrade(request, socket, head, (client) => serve(client, bridge)),
      )
    },
    [Symbol.dispose]: () => server.clients.forEach((client) => client.terminate()),
  }
  return relay
}
