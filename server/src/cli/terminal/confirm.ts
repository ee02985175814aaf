// Questions that are answered with yes or no.

const QUIET_MS = 700
const CTRL_C = '\u0003'

/** Whether someone is at a terminal to answer. */
export function canAsk(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && !process.stdin.readableEnded
}

/** Neither Enter alone nor a key that was typed ahead says yes. */
export async function confirmAfterPause(message: string): Promise<boolean> {
  const { confirm } = await import('@clack/prompts')
  return (await discardTypeAhead()) && (await confirm({ message, initialValue: false })) === true
}

/** Drops every key until the card has been on the screen for a moment with none. False after Ctrl-C or an abort. */
export async function discardTypeAhead(signal?: AbortSignal): Promise<boolean> {
  const { stdin } = process
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const timer = setTimeout(resolve, QUIET_MS, true)
  const drop = (keys: Buffer | string): void =>
    keys.includes(CTRL_C) ? resolve(false) : void timer.refresh()
  // Until the terminal is raw, it holds back a line that has no Enter yet.
  stdin.setRawMode(true).on('data', drop).resume()
  signal?.addEventListener('abort', () => resolve(false))
  const quiet = await promise
  clearTimeout(timer)
  stdin.off('data', drop).setRawMode(false).pause()
  return quiet && !signal?.aborted
}
