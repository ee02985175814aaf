// Shows what waits for the chairman: as a prompt on a terminal, and otherwise as the commands to run.
import type { SupabaseClient } from '@supabase/supabase-js'
import { messageOf } from '../../domain/problem.ts'
import type { MessageRow, RunRow } from '../../domain/company/rows.ts'
import { canAsk } from '../terminal/confirm.ts'
import { print, warn } from '../terminal/print.ts'
import { matterCaveat, matterHint } from './narrate.ts'
import { openMatters, type Snapshot } from './snapshot.ts'

export interface Prompter {
  /** Withdraws a prompt whose matter was settled elsewhere. True while a prompt still holds the screen. */
  isAsking(snapshot: Snapshot | null): Promise<boolean>
  present(snapshot: Snapshot): void
}

export function openPrompter(db: SupabaseClient, on: { answer(): void; interrupt(): void }): Prompter {
  const interactive = canAsk()
  const presented = new Set<number>()
  let prompt: { matter: number; abort: AbortController; closed: Promise<void> } | null = null

  async function askAbout(run: RunRow, matter: MessageRow, signal: AbortSignal): Promise<void> {
    try {
      const asked = await (await import('./ask.ts')).ask(db, run, matter, signal)
      if (asked === 'later') print(matterHint(run.id, matter))
      if (asked === 'cancelled' && !signal.aborted) on.interrupt()
    } catch (error) {
      warn(`That was not sent. ${messageOf(error)}`)
      presented.delete(matter.id)
    }
    prompt = null
    on.answer()
  }

  return {
    async isAsking(snapshot) {
      if (prompt && snapshot && !openMatters(snapshot).some(({ id }) => id === prompt?.matter)) {
        const { abort, closed } = prompt
        abort.abort()
        await closed
      }
      return prompt !== null
    },
    present(snapshot) {
      for (const matter of openMatters(snapshot)) {
        if (prompt || presented.has(matter.id)) continue
        presented.add(matter.id)
        const caveat = matterCaveat(snapshot.run, matter, snapshot.around)
        if (caveat) print(caveat, 'yellow')
        if (interactive) {
          const abort = new AbortController()
          prompt = { matter: matter.id, abort, closed: askAbout(snapshot.run, matter, abort.signal) }
        } else {
          print(matterHint(snapshot.run.id, matter))
        }
      }
    },
  }
}
