// What `accept`, `discard` and `undo` have in common.
import type { SupabaseClient } from '@supabase/supabase-js'
import type { MessageRow } from '../../domain/company/rows.ts'
import { Misuse, Problem, Unreachable } from '../../domain/problem.ts'
import { type ChangeAction, ChangeAnswer, MOST_CHANGES_A_REQUEST } from '../../domain/projects/change.ts'
import { Said } from '../../domain/runs/run.ts'
import { counted } from '../../domain/text/numbers.ts'
import type { Command } from '../command.ts'
import { awaitReply, sendRequest, type SentRequest, STILL_STANDS } from '../company/change-request.ts'
import { type NamedChange, readChange } from '../company/changes.ts'
import { reachCompany } from '../company/reach.ts'
import { EXIT } from '../exit.ts'
import { oneLine } from '../terminal/clean.ts'
import { canAsk, confirmAfterPause } from '../terminal/confirm.ts'
import { section } from '../terminal/layout.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'
import { parseChangeId } from '../values.ts'

interface Options extends Format {
  revision?: number
}

type Changes = [NamedChange, ...NamedChange[]]

export function declareChangeAction(command: Command, action: ChangeAction): Command {
  return command
    .argument('<run...>', "the run's number. Several are taken all together, or not at all", collectIds)
    .jsonOption()
    .action((runs: [number, ...number[]], options: Options) => act(action, runs, options))
}

function collectIds(text: string, earlier: number[] = []): number[] {
  return [...earlier, parseChangeId(text)]
}

async function act(
  action: ChangeAction,
  runs: [number, ...number[]],
  { revision, json }: Options,
): Promise<void> {
  if (revision !== undefined && runs.length > 1)
    throw new Misuse('--revision goes with one run. Name only that one.')
  if (runs.length > MOST_CHANGES_A_REQUEST)
    throw new Misuse(`One command takes at most ${MOST_CHANGES_A_REQUEST} runs. Name fewer.`)
  const db = await reachCompany().catch(asRefusal)
  const first = await readChange(db, runs[0])
  const changes: Changes = [{ ...first, revision: revision ?? first.revision }]
  await addChanges(db, changes, runs.slice(1))

  for (;;) {
    const reply = await waitFor(db, await sendRequest(db, action, changes))
    const answer = ChangeAnswer.safeParse(reply.payload).data ?? {
      action,
      done: false,
      changes: [],
      needs: [],
    }
    if (json) printJson({ ...answer, text: textOf(reply) })
    if (answer.done) return json ? undefined : print(textOf(reply))

    const needed = await addChanges(db, changes, answer.needs)
    if (json || needed.length === 0 || !(await mayTakeAlong(action, needed))) throw new Problem(textOf(reply))
  }
}

/** Nothing was sent, so nothing is altered. */
export function asRefusal(error: unknown): never {
  throw error instanceof Unreachable ? new Problem(error.message) : error
}

/** Adds the changes of these runs that the list lacks, and returns them. */
async function addChanges(db: SupabaseClient, changes: Changes, runs: number[]): Promise<NamedChange[]> {
  const before = changes.length
  for (const run of runs) {
    const named = await readChange(db, run)
    if (!changes.some(({ change }) => change.run_id === named.change.run_id)) changes.push(named)
  }
  return changes.slice(before)
}

export async function waitFor(db: SupabaseClient, request: SentRequest): Promise<MessageRow> {
  function interrupt(): never {
    warn(`Stopped waiting. ${STILL_STANDS}`)
    process.exit(EXIT.interrupted)
  }
  let lastNotice = ''
  process.on('SIGINT', interrupt)
  return awaitReply(db, request, (notice) => {
    if (notice !== lastNotice) warn(notice, 'dim')
    lastNotice = notice
  }).finally(() => process.off('SIGINT', interrupt))
}

async function mayTakeAlong(action: ChangeAction, needed: NamedChange[]): Promise<boolean> {
  if (!canAsk()) return false
  const lines = needed.map(
    ({ change }) => `${change.run_id}  ${oneLine(change.title)}  (${counted(change.files.length, 'file')})`,
  )
  print(section('It needs changes that you did not name:', lines))
  return confirmAfterPause(`Also ${action} ${needed.map(({ change }) => change.run_id).join(', ')}?`)
}

export function textOf({ content, payload }: MessageRow): string {
  return Said.safeParse(payload.texts).data?.en ?? content
}
