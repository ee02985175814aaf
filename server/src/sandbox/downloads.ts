// Lets a command download from a host that also takes uploads. For that the proxy ends TLS, and reads each request.
import http from 'node:http'
import https from 'node:https'
import { isIP, type Socket } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import tls from 'node:tls'
import { createMitmCA, disposeMitmCASync } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js'
import { secureContextFor } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-leaf.js'
import { formatAuthority, stripHopByHop } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js'
import { messageOf } from '../domain/problem.ts'
import { hasCode } from '../system/files.ts'
import type { Trust } from './trust.ts'

const NPM_AUDIT = /^(\/[\w-]+)*\/-\/npm\/v1\/security\/(advisories\/bulk|audits(\/quick)?)$/
const GIT_FETCH = /^\/[\w-]+\/\.?[\w-][\w.-]*\/git-upload-pack$/

export type Dial = (host: string, port: number) => Promise<Socket>

/** Takes a tunnel that has been granted. */
export type ServeDownloads = (tunnel: Duplex, host: string, port: number) => void

export function isDownload({ method, headers }: http.IncomingMessage, url: string): boolean {
  if (method === 'POST') return NPM_AUDIT.test(url) || GIT_FETCH.test(url)
  const hasBody = 'transfer-encoding' in headers || Number(headers['content-length'] ?? 0) !== 0
  return (method === 'GET' || method === 'HEAD') && url.startsWith('/') && !hasBody
}

export const downloadsOnly = (host: string): string =>
  `The sandbox allows only downloads from ${host}. Anything else needs it in the project setting "hosts".`

export function createDownloads({ authority, roots }: Trust, dial: Dial): ServeDownloads {
  const signer = createMitmCA({ caCertPem: authority.certPem, caKeyPem: authority.keyPem })
  // That deletes only a file of certificates, which is not used here.
  disposeMitmCASync(signer)
  const secureContext = tls.createSecureContext({
    ca: [...new Set([...tls.getCACertificates(), ...tls.getCACertificates('system'), ...roots])],
  })

  return (tunnel, host, port) => {
    const agent = new https.Agent({ keepAlive: true })
    const servername = isIP(host) ? undefined : host
    agent.createConnection = (_, done) =>
      void dial(host, port).then(
        (socket) => done?.(null, tls.connect({ socket, host, servername, secureContext })),
        (error: Error) => done?.(error, tunnel),
      )
    const server = http.createServer((request, response) => {
      if (!isDownload(request, request.url ?? ''))
        return void response.writeHead(403).end(downloadsOnly(host))
      // Another name in the header could lead to another service behind the same address.
      const headers = { ...stripHopByHop(request.headers), host: formatAuthority(host, port, 443) }
      const onward = https.request({ agent, host, port, method: request.method, path: request.url, headers })
      onward.on('response', (answer) => {
        // The command may have hung up meanwhile, and `pipeline` throws on a closed stream.
        if (response.destroyed) return void answer.destroy()
        response.writeHead(answer.statusCode ?? 502, stripHopByHop(answer.headers))
        pipeline(answer, response, () => {})
      })
      onward.on('error', (error) => {
        // Tools try again when a connection drops, and pip does not on a 502.
        if (response.headersSent || hasCode(error, 'ECONNRESET', 'EPIPE')) response.destroy()
        else response.writeHead(502).end(`The sandbox could not download from ${host}: ${messageOf(error)}`)
      })
      request.pipe(onward)
    })
    const inner = new tls.TLSSocket(tunnel, { isServer: true, secureContext: secureContextFor(signer, host) })
    server.emit(
      'connection',
      inner.on('close', () => agent.destroy()),
    )
  }
}
