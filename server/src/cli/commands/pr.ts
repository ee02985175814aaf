import type { SupabaseClient } from '@supabase/supabase-js'
import { Problem } from '../../domain/problem.ts'
import type { ChangeRow } from '../../domain/projects/change.ts'
import { MOST_ROUNDS, PrAnswer, type PrPayload } from '../../domain/projects/pull-request.ts'
import type { Command } from '../command.ts'
import { sendAboutChange } from '../company/change-request.ts'
import { readChange } from '../company/changes.ts'
import { reachCompany } from '../company/reach.ts'
import { asRefusal, textOf, waitFor } from '../shared/change-action.ts'
import { canAsk, confirmAfterPause } from '../terminal/confirm.ts'
import { paragraphs, section } from '../terminal/layout.ts'
import { type Format, print, printJson } from '../terminal/print.ts'
import { parseChangeId, wholeNumber } from '../values.ts'

interface Options extends Format {
  yes?: boolean
  dryRun?: boolean
  into?: string
  rounds?: number
}

export function declare(command: Command): void {
  command
    .description("Push a change's branch, and open or update its pull request")
    .argument('<run>', "the run's number", parseChangeId)
    .option('--dry-run', 'only show what would leave')
    .option('-y, --yes', 'agree to all that is shown, your own unpushed commits too')
    .option('--into <remote>', 'the remote whose repository gets the pull request')
    .option(
      '--rounds <count>',
      'revisions for CI and reviewers that are made and pushed unasked',
      wholeNumber(0, MOST_ROUNDS),
    )
    .jsonOption()
    .examples('pr 4', 'pr 4 --rounds 2', 'pr 4 --into origin --yes')
    .action(pr)
}

async function pr(run: number, { yes, dryRun, into, rounds, json }: Options): Promise<void> {
  const db = await reachCompany().catch(asRefusal)
  const { change } = await readChange(db, run)
  const preview = await ask(db, change, { preview: true, into }, json)
  const { leaving } = preview
  if (json && dryRun) printJson(preview)
  const text = leaving?.opens
    ? section(`With the title "${leaving.opens.title}", and this text:`, [leaving.opens.body])
    : ''
  if (!json && (dryRun || leaving?.opens || leaving?.commits.length)) print(paragraphs(preview.text, text))
  if (dryRun) return

  const isAsked = !yes && !json && canAsk() && !!leaving?.commits.length
  if (isAsked && !(await confirmAfterPause('Send it?'))) throw new Problem('Nothing was sent.')
  const answer = await ask(db, change, { into, rounds, agreed: yes || isAsked ? leaving?.id : null }, json)
  if (json) printJson(answer)
  else print(answer.text, 'bold')
}

async function ask(
  db: SupabaseClient,
  change: ChangeRow,
  payload: Partial<PrPayload>,
  json?: boolean,
): Promise<Partial<PrAnswer> & { text: string }> {
  const reply = await waitFor(db, await sendAboutChange(db, 'pr', change, payload))
  const answer = { ...PrAnswer.safeParse(reply.payload).data, text: textOf(reply) }
  if (reply.msg_type !== 'alert') return answer
  if (json) printJson(answer)
  // What would leave has been printed already.
  throw new Problem(answer.leaving ? (answer.text.split('\n').at(-1) ?? '') : answer.text)
}
