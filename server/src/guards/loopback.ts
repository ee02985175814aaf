/** Whether a host, without its port, is this machine. */
export function isLoopback(host: string): boolean {
  return /^(?:(?:.*\.)?localhost\.?|127(?:\.\d+){1,3}|0\.0\.0\.0|0|\[?::1?\]?)$/i.test(host)
}

/** The host in a URL or a `user@host:port`, if it is another machine. Null too if only the shell could tell. */
export function remoteHost(address: string): string | null {
  const authority = address.replace(/^[a-z][\w+.-]*:\/\//i, '').split(/[/?#]/)[0] ?? ''
  const host = /^(?:\[[\da-f:]+\]|[\w.-]+)(?=:|$)/i.exec(authority.slice(authority.lastIndexOf('@') + 1))?.[0]
  return host && !isLoopback(host) ? host : null
}
