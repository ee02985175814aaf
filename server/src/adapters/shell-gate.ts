// What every adapter asks before it lets an agent's shell command run.
import { existsSync, statSync } from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { messageOf } from '../domain/problem.ts'
import { type Verdict, verdictOn } from '../guards/outward.ts'
import { textOf } from '../system/paths.ts'
import { parseJsonAs, unlessFailing } from '../system/unless-failing.ts'
import type { Failure } from './contract.ts'

/** The agent is told the `reason`. With a `failure`, the call must stop at once and end with it. */
export type Permission = { allow: true } | { allow: false; reason: string; failure?: Failure }

const ROUTE =
  'List the command in the `actions` of your reply instead. The server runs it once the chairman approves.'
const LARGEST_MANIFEST = 1e6
const Manifest = z.object({ scripts: z.record(z.string(), z.string().catch('')) })

/** `cwd` is where the shell stands, if it has left the top of the worktree. Never throws. */
export function permitCommand(command: string, worktree: string, cwd: string = worktree): Permission {
  let verdict: Verdict
  try {
    verdict = verdictOn(command, { scriptsIn: (folder) => scriptsIn(path.resolve(cwd, folder), worktree) })
  } catch (error) {
    return { allow: false, reason: `This command could not be checked (${messageOf(error)}). Simplify it.` }
  }
  if (verdict.type === 'allowed') return { allow: true }
  if (verdict.type === 'denied') {
    const reason = `Nothing ran. This worktree cannot push, and Echelon commits and merges your work. Does the task need a push? ${ROUTE}`
    return { allow: false, reason }
  }
  const message = `The agent tried an outward action without approval (${verdict.action}): ${command}`
  return {
    allow: false,
    reason: `Nothing ran. This is an outward action (${verdict.action}). ${ROUTE}`,
    failure: { reason: 'forbidden', message },
  }
}

/** Like npm, takes the nearest package.json at or above the folder, but looks no higher than the worktree. */
function scriptsIn(folder: string, worktree: string): Record<string, string> {
  const file = path.join(folder, 'package.json')
  if (!existsSync(file)) {
    const inside = existsSync(folder) && folder.startsWith(worktree + path.sep)
    return inside ? scriptsIn(path.dirname(folder), worktree) : {}
  }
  // Reading a pipe of that name would never end.
  const stats = unlessFailing(() => statSync(file))
  if (!stats?.isFile() || stats.size > LARGEST_MANIFEST) return {}
  return parseJsonAs(Manifest, textOf(file).trim())?.scripts ?? {}
}
