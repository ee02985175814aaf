// A loopback TCP relay that can be pulled out: bytes then vanish and nothing is closed, as in a real partition.
import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'

export interface Cable extends Disposable {
  /** The same address, through the cable. */
  url: string
  /** How much the target has sent through it. */
  bytesBack(): number
  pull(): void
  /** Connections that lost bytes are reset. */
  plug(): void
}

export async function layCable(target: string): Promise<Cable> {
  const url = new URL(target)
  const port = Number(url.port)
  const sockets = new Set<Socket>()
  let pulled = false
  let bytesBack = 0
  const reset = (): void => sockets.forEach((socket) => socket.destroy())
  const relay = (from: Socket, to: Socket): void => {
    sockets.add(from.setNoDelay().on('error', () => {}))
    from.on('data', (chunk) => pulled || to.write(chunk))
    from.on('close', () => sockets.delete(from) && !pulled && to.end())
  }
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1')
    relay(near, far)
    relay(far, near)
    far.on('data', ({ length }) => (bytesBack += length))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  url.port = String((server.address() as AddressInfo).port)
  return {
    url: url.href,
    bytesBack: () => bytesBack,
    pull: () => void (pulled = true),
    plug() {
      pulled = false
      reset()
    },
    [Symbol.dispose]() {
      server.close()
      reset()
    },
  }
}
