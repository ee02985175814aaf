import type { Briefing } from './briefing.ts'
import { named } from './layout.ts'

const OUTWARD_SIL = 4

export function actionsText({ run: { project }, remotes }: Briefing): string {
  const checkout = `a fresh checkout of the result${project ? `, on branch ${named(project.branch)},` : ''}`
  return [
    `\`actions\`: only what the order asks to push, deploy, publish, pay or send, each a \`command\` and its \`reason\`. Each runs after delivery, if the chairman approves it, in ${checkout} with nothing installed.`,
    remotes?.length === 0
      ? 'The repository has no remote.'
      : `It can push to the chairman's remotes${remotes ? ` (${remotes.map(named).join(', ')})` : ''}, whose push addresses are disabled only in your checkout.`,
  ].join(' ')
}

/** Intake and the chairman's words set the SIL. Later words, or an attempt, may also call for an outward action. */
export function mayDraftActions({ run, again }: Briefing): boolean {
  return run.sil >= OUTWARD_SIL || run.decisions.length > 0 || !!run.earlier || again !== null
}
