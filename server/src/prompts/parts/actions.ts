import type { Briefing } from './briefing.ts'

const OUTWARD_SIL = 4

export const ACTIONS =
  '`actions`: only what the order asks to push, deploy, publish, pay or send, each a `command` and its `reason`. Each runs after delivery, if the chairman approves it, in a fresh checkout of the result with its remotes and nothing installed.'

/** Intake and the chairman's words set the SIL. Later words, or an attempt, may also call for an outward action. */
export function mayDraftActions({ run, again }: Briefing): boolean {
  return run.sil >= OUTWARD_SIL || run.decisions.length > 0 || !!run.earlier || again !== null
}
