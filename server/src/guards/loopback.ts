/** Whether a host, without its port, is this machine. */
export function isLoopback(host: string): boolean {
  return /^(?:(?:.*\.)?localhost\.?|127(?:\.\d+){1,3}|0\.0\.0\.0|0|\[?::1?\]?)$/i.test(host)
}
