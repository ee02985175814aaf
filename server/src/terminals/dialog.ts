// Tells from its screen that an agent waits for a person. That can hold mail back, and never causes a key to be pressed.
import type { Pane, Tmux } from './tmux.ts'

const LINES = 16
/** A menu's cursor on a numbered choice. */
const CHOICE = /^[\s│]*[❯›] ?\d+\. \S/m
const OFFERS_ENTER = /\benter to (confirm|select|continue)\b/i
const QUESTION = /(\?|[[(]y(es)?\/no?[\])]:?)$/i
const CURSOR = /^[\s│]*[❯›>]/
/** Not "esc to interrupt", which an agent offers beside its prompt box while it works. */
const WAY_OUT = /\besc(ape)? to (cancel|close|clear|exit|go back)\b/i

export function lastLines(screen: string): string {
  const lines = screen.split('\n').map((line) => line.replace(/[─━╌]{4,}/g, '').trimEnd())
  return lines.filter(Boolean).slice(-LINES).join('\n').slice(-2000).toWellFormed()
}

export function dialogOn(screen: string): string | null {
  const lines = lastLines(screen)
  return [CHOICE, OFFERS_ENTER, QUESTION].some((sign) => sign.test(lines)) ? lines : null
}

/** A dialog's text field would show a mail just as the prompt box does, and Enter would submit it as the answer. */
export function dialogHasKeys(screen: string): boolean {
  const lines = lastLines(screen).split('\n')
  return WAY_OUT.test(lines.at(-1) ?? '') || CHOICE.test(lines.findLast((line) => CURSOR.test(line)) ?? '')
}

/** By the session's name. */
export async function openDialogs(tmux: Tmux, panes: Pane[]): Promise<Map<string, string>> {
  const dialogs = new Map<string, string>()
  for (const { name } of panes.filter(({ alive }) => alive)) {
    const dialog = dialogOn(await tmux.screen(name))
    if (dialog) dialogs.set(name, dialog)
  }
  return dialogs
}
