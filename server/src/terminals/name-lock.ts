// A name has one mailbox, so one `echelon mcp` holds it at a time.
import { hash } from 'node:crypto'
import path from 'node:path'
import type { Config } from '../config/config.ts'
import { makeDataFolder } from '../config/home.ts'
import { Problem } from '../domain/problem.ts'
import { type Lock, tryLock } from '../system/lock.ts'
import { openTmux } from './tmux.ts'

/**
 * The result is called before each tool, and throws when another has the name. It tries anew each time, so a
 * second client takes over from one that has ended.
 */
export function nameClaim({ home, env, terminals }: Config, name: string): (tool: string) => Promise<void> {
  const tmux = openTmux(home, env)
  const taken = (holder: string): Problem =>
    new Problem(
      `${holder} has the name "${name}", and its mail. Nothing was done. End that one, or join under another name: echelon mcp --name NAME`,
    )
  let lock: Lock | null = null
  return async (tool) => {
    const isSession = await tmux.isAlive(name)
    if (isSession && terminals.own !== name) {
      // Some CLIs pass no variables on, so this may be the session's own. Its mail is pasted either way.
      if (tool === 'sessions_yield') throw taken("A session in Echelon's tmux")
      return
    }
    // A client that came before the session must not lock the session's own out.
    const file = `mcp-${hash('sha256', `${isSession}/${name}`).slice(0, 16)}.lock`
    makeDataFolder(home.root)
    lock ??= tryLock(path.join(home.root, file))
    if (!lock) throw taken('Another "echelon mcp"')
  }
}
