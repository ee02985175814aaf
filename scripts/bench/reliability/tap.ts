// Stands between a client and a server on loopback, and counts one character in what the server sends.
import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'

export interface Tap {
  url: string
  count: () => number
  /** Whether a connection that carried the character is still open. */
  isFlowing: () => boolean
  close: () => Promise<void>
}

export async function openTap(serverUrl: string, character: string): Promise<Tap> {
  const flowing = new Set<Socket>()
  let count = 0
  const tap = createServer({ noDelay: true }, (client) => {
    const server = connect(Number(new URL(serverUrl).port), '127.0.0.1')
    const hangUp = (): void => {
      flowing.delete(client.destroy())
      server.destroy()
    }
    for (const socket of [client, server]) socket.on('error', hangUp).on('close', hangUp)
    server.on('data', (chunk) => {
      const found = chunk.toString().split(character).length - 1
      count += found
      if (found > 0) flowing.add(client)
    })
    client.pipe(server).pipe(client)
  })
  await once(tap.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(tap.address() as AddressInfo).port}`,
    count: () => count,
    isFlowing: () => flowing.size > 0,
    close: () => tap[Symbol.asyncDispose](),
  }
}
