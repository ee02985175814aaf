const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** Until it is disposed of, Ctrl-C and its like abort `signal`, and however often they come, do not end the process. */
export function catchStopSignals(): Disposable & { signal: AbortSignal } {
  const control = new AbortController()
  const abort = (): void => control.abort()
  for (const name of SIGNALS) process.on(name, abort)
  return {
    signal: control.signal,
    [Symbol.dispose]() {
      for (const name of SIGNALS) process.off(name, abort)
    },
  }
}
