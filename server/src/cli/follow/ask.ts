import { confirm, isCancel, select, text } from '@clack/prompts'
import type { SupabaseClient } from '@supabase/supabase-js'
import { ActionCard, type Verdict } from '../../domain/company/messages.ts'
import { choicesOf, listChoices } from '../../domain/text/choices.ts'
import { permissionText } from '../../domain/text/permission.ts'
import { PermissionCard } from '../../domain/company/permission.ts'
import type { MessageRow, RunRow } from '../../domain/company/rows.ts'
import { sendDecision, sendReply } from '../company/send.ts'
import { clean, oneLine, spelledOut } from '../terminal/clean.ts'
import { confirmAfterPause, discardTypeAhead } from '../terminal/confirm.ts'
import { print } from '../terminal/print.ts'
import { commandLine } from '../views/project.ts'
import { requestText } from '../views/request.ts'

export type Asked = 'sent' | 'later' | 'cancelled'

/** Asks the chairman about a request or a question, and sends what they say. */
export async function ask(
  db: SupabaseClient,
  run: RunRow,
  matter: MessageRow,
  signal: AbortSignal,
): Promise<Asked> {
  if (!(await discardTypeAhead(signal))) return 'cancelled'
  if (matter.msg_type !== 'approval_request') {
    const answer = await askForText('Your answer', signal)
    if (answer === null) return 'cancelled'
    await sendReply(db, run, answer)
    return 'sent'
  }

  const message = oneLine(matter.content.split('\n')[0] ?? '')
  const again = secondQuestion(run, matter)
  const choices = listChoices(choicesOf('en', matter.payload))
  const options = [
    ...choices.map(({ verdict: value, label, effect }) => ({ value, label, hint: clean(effect) })),
    { value: 'later' as const, label: 'Decide later' },
  ]
  const verdict = await select<Verdict | 'later'>({
    message,
    options,
    initialValue: again ? 'later' : 'approve',
    signal,
  })
  if (isCancel(verdict)) return 'cancelled'
  if (verdict === 'later') return verdict
  if (verdict === 'approve' && again) {
    const sure = await confirm({ message: again, initialValue: false, signal })
    if (isCancel(sure)) return 'cancelled'
    if (!sure) return 'later'
  }
  const note = verdict === 'revise' ? await askForText('What should change?', signal) : undefined
  if (note === null) return 'cancelled'
  await sendDecision(db, matter.id, { verdict, note })
  return 'sent'
}

/** Confirms an outward request when the approval named none, and so may have been meant for another. */
export async function confirmOutward(run: RunRow, request: MessageRow, caveat: string): Promise<boolean> {
  const message = secondQuestion(run, request)
  if (!message) return true
  print(requestText(request))
  if (caveat) print(caveat, 'yellow')
  return confirmAfterPause(message)
}

async function askForText(message: string, signal: AbortSignal): Promise<string | null> {
  const validate = (value?: string): string | undefined => (value?.trim() ? undefined : 'Type a few words.')
  const answer = await text({ message, validate, signal })
  return isCancel(answer) ? null : answer.trim()
}

/** What reaches outside the company is asked twice, and Enter alone answers neither question with yes. */
function secondQuestion(run: RunRow, { payload }: MessageRow): string | null {
  const name = `Run ${run.id} (${oneLine(run.title)})`
  const action = ActionCard.safeParse(payload)
  if (action.success) return `${name}: run this now?\n${commandLine(action.data.command)}`
  const permission = PermissionCard.safeParse(payload)
  return permission.success ? `${name}: ${spelledOut(permissionText('en', permission.data).question)}` : null
}
