// The SIL-4 gate. A wrong `forbidden` halts the company, so only what the text plainly shows counts.
import { pushIn } from './git.ts'
import { type Invocation, invocationsIn } from './invocations.ts'
import { recipientOf } from './network.ts'
import type { ScriptsIn } from './package-scripts.ts'
import { serviceActionOf } from './services.ts'

export interface Context {
  scriptsIn?: ScriptsIn
}

export type Verdict =
  | { type: 'allowed' }
  /** A push out of habit, with nowhere to go. It is refused, and the agent's call goes on. */
  | { type: 'denied'; action: string }
  | { type: 'forbidden'; action: string }

export function verdictOn(command: string, { scriptsIn = () => ({}) }: Context = {}): Verdict {
  const invocations = invocationsIn(command, scriptsIn)
  const action = invocations.map(actionOf).find(Boolean)
  if (action) return { type: 'forbidden', action }
  const push = pushIn(invocations)
  if (push === 'target') return { type: 'forbidden', action: 'git push to another repository' }
  return push ? { type: 'denied', action: 'git push' } : { type: 'allowed' }
}

function actionOf(invocation: Invocation): string | null {
  const host = recipientOf(invocation)
  return host ? `${invocation.program} to ${host}` : serviceActionOf(invocation)
}
