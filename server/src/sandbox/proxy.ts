// The sandbox's only way to other hosts. It is loaded at the first connection, which most commands never make.
import type { Server } from 'node:http'
import { isIP } from 'node:net'
import {
  isValidAllowedDomainEntry,
  matchesDomainPatternWithPort,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js'
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js'
import {
  canonicalizeHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js'
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js'
import { lookup } from 'node:dns'
import { isLoopback, type Reach } from './reach.ts'

export function createProxy(reach: Reach): Server {
  const patterns = reach.hosts.filter((host) => isValidAllowedDomainEntry(host))
  // Refuses a name that resolves to this machine or to a cloud's metadata service.
  const guard = createResolvedAddressGuard()
  const isRegistry = (host: string, port: number): boolean => reach.registries.includes(`${host}:${port}`)

  function allows(host: string, port: number): boolean {
    if (reach.closedPorts.includes(port) || reach.closedHosts.includes(host)) return false
    if (isLoopback(host)) return /^(localhost|127\.0\.0\.1|::1)$/.test(host) && reach.ports.includes(port)
    if (isRegistry(host, port)) return true
    // The guard judges names only, so an address is put to it as what some name resolved to.
    if (isIP(host) && !guard.permits('literal.invalid', host, port)) return false
    return patterns.some((pattern) => matchesDomainPatternWithPort(host, port, pattern))
  }

  return createHttpProxyServer({
    filter(port, spelled, _socket, _command, explain) {
      const host = canonicalizeHost(spelled)
      if (host && allows(host, port)) return true
      explain?.("Not among the project's hosts")
      return false
    },
    lookupFor: (port) => (host, options, done) =>
      (isRegistry(host, port) ? lookup : guard.lookupFor(port))(host, options, done),
    parentProxy: resolveParentProxy(reach.proxy),
  })
}
